//! Reading, writing and naming files.

mod lock;
mod names;
mod read;
mod real_path;
mod sharing;
mod sheet;
mod toml;
mod workbook;
mod write;

pub use lock::LockFile;
pub use names::{FileNames, file_name, without_case};
pub use read::{decode, line_at, read_text, read_text_from, without_bom};
pub use real_path::RealPath;
pub use sharing::{keep_other_writers_out, open_to_append, rename};
pub use sheet::Sheet;
pub use toml::TomlFile;
pub use write::{
    cannot_write, copy_folder, sync_folder, sync_tree, temporary_folder, write_atomically,
};
