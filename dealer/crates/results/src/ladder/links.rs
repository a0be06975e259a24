//! The site's sign-in links. Only hashes are stored, so a copy of the ladder signs nobody in.

use dealer_common::Result;

use super::{
    database::{execute, rows},
    folder::Ladder,
};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Link {
    pub hash: String,
    /// The hash of the key that can only upload.
    pub upload_hash: String,
    /// The site's key for whoever the link signs in.
    pub person: String,
}

impl Ladder {
    /// Every valid link, oldest first.
    pub fn links(&self) -> Result<Vec<Link>> {
        let sql = "SELECT hash, upload_hash, person FROM site_links ORDER BY rowid";
        self.read(|db| {
            rows(db, sql, [], |row| {
                let (hash, upload_hash, person) = row.try_into()?;
                Ok(Link { hash, upload_hash, person })
            })
        })
    }

    /// Revokes the links with the hashes in `removed` and stores the `added` ones, in one step.
    pub fn change_links<'a>(
        &self,
        removed: impl IntoIterator<Item = &'a String>,
        added: &[Link],
    ) -> Result<()> {
        self.write(|db| {
            for hash in removed {
                execute(db, "DELETE FROM site_links WHERE hash = ?", &[hash])?;
            }
            for Link { hash, upload_hash, person } in added {
                execute(
                    db,
                    "INSERT INTO site_links VALUES (?, ?, ?)",
                    &[hash, upload_hash, person],
                )?;
            }
            Ok(())
        })
    }
}
