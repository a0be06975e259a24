//! Absolute paths without links, in the form that people and other programs read.

use std::{
    io,
    path::{Path, PathBuf},
};

pub trait RealPath {
    /// Use this instead of `canonicalize`, which on Windows gives `\\?\C:\…`. Java, cmd and
    /// compilers refuse such a path.
    fn real_path(&self) -> io::Result<PathBuf>;
}

impl RealPath for Path {
    fn real_path(&self) -> io::Result<PathBuf> {
        dunce::canonicalize(self)
    }
}
