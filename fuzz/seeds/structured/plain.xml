<?xml version="1.0" encoding="UTF-8"?><!DOCTYPE r [<!ENTITY e "v">]><r id="r" xmlns:p="u"><b><p:id>1&amp;<![CDATA[<]]></p:id><a k="1"><type>x</type>t<c/></a></b><!-- c --><b><id>&e;</id></b></r>
