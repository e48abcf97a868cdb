#![cfg(test)]

mod edit;
mod edit_properties;
