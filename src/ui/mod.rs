//! The components that the views share. Their styles are in `style/controls.css` and `style/overlays.css`.

mod button;
mod dialog;
mod icon;
mod intake;
mod menu;
mod popover;
mod prose;
mod segmented;
mod splitter;
mod toast;
mod virtual_list;

pub use button::{Button, FileButton, IconButton, Look};
pub use dialog::Dialog;
pub use icon::{Glyph, Icon};
pub use intake::Intake;
pub use menu::{Menu, MenuItem};
pub use popover::Popover;
pub use prose::Prose;
pub use segmented::Segmented;
pub use splitter::{Axis, Splitter};
pub use toast::Toasts;
pub use virtual_list::{Viewport, VirtualList};
