pub mod edit;
pub mod history;
pub mod lines;
pub mod start;
