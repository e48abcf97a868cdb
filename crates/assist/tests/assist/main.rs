#![cfg(test)]

mod columns;
mod edit;
mod edit_properties;
mod outline;
mod propose;
