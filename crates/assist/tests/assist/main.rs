mod edit;
mod edit_properties;
