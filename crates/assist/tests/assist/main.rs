#![cfg(test)]

mod columns;
mod edit;
mod edit_properties;
mod history;
mod outline;
mod preview;
mod propose;
mod typing;
mod whole_file;
