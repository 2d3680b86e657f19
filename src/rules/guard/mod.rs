use crate::config::PackName;
use crate::engine::Pack;

pub const PACK: Pack = Pack::new(PackName::Guard, &[]);
