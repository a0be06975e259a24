//! Brings the database of an earlier format up to date.
//!
//! To change `schema.sql` after a release, add a step here that makes the same change. A test
//! checks that a migrated ladder has exactly the tables of a new one.

use rusqlite::Connection;

use super::{
    database::{DbResult, json, set_meta},
    ratings::count_ranking,
};
use crate::Record;

/// The step at index `n` takes a database from format `n + 1` to the next.
const STEPS: [fn(&Connection) -> DbResult<()>; 1] = [to_format_2];

/// The format of `schema.sql`.
pub const FORMAT: usize = STEPS.len() + 1;

/// The caller holds a transaction, so an interrupted migration changes nothing.
pub fn migrate(db: &Connection, format: usize) -> DbResult<()> {
    STEPS[format - 1..].iter().try_for_each(|step| step(db))?;
    Ok(db.pragma_update(None, "user_version", FORMAT)?)
}

fn to_format_2(db: &Connection) -> DbResult<()> {
    // The site made `site_links` when it first ran, so a ladder may or may not have it. Renaming
    // `meetings` makes a dealer of format 1 that is still running fail to store its next game,
    // which would otherwise be missing from `rankings`.
    db.execute_batch(
        "DROP TABLE notes;
         ALTER TABLE meetings RENAME TO head_to_head;
         CREATE TABLE IF NOT EXISTS site_links
             (hash TEXT NOT NULL, upload_hash TEXT NOT NULL, person TEXT NOT NULL);
         CREATE TABLE rankings (places BLOB PRIMARY KEY, games INTEGER NOT NULL) WITHOUT ROWID;",
    )?;
    let mut query = db.prepare("SELECT record FROM games")?;
    let mut games = query.query([])?;
    while let Some(row) = games.next()? {
        // A damaged record has no ranks to count. `dealer report` names such records.
        if let Ok(record) = json::<Record>(row, 0) {
            count_ranking(db, &record)?;
        }
    }
    // Format 1 had another rating model, so all versions are rated again.
    set_meta(db, "rated_games", &0)
}

#[cfg(test)]
mod tests {
    use std::{fs, path::Path};

    use super::super::{
        database::{Database, rows},
        folder::Ladder,
    };
    use crate::LADDER_FILE;

    /// Every column and index of every table.
    fn schema(database: &Database) -> Vec<String> {
        let sql = "SELECT concat_ws(' ', t.name, c.name, c.type, c.\"notnull\", c.dflt_value, c.pk)
            FROM sqlite_schema t, pragma_table_info(t.name) c WHERE t.type = 'table'
            UNION ALL SELECT concat_ws(' ', i.name, i.tbl_name, c.name)
            FROM sqlite_schema i, pragma_index_info(i.name) c WHERE i.type = 'index' ORDER BY 1";
        database.read(|db| rows(db, sql, [], |row| row.get(0))).unwrap()
    }

    #[test]
    fn a_migrated_ladder_has_the_tables_of_a_new_one_and_is_rated_again() {
        let dir = tempfile::tempdir().unwrap();
        let fixture = "../../../tests/fixtures/1-ladder/ladder/ladder.sqlite";
        let old = fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join(fixture)).unwrap();
        fs::write(dir.path().join(LADDER_FILE), old).unwrap();
        let new = dir.path().join("new.sqlite");
        Database::create(&new, |_| Ok(())).unwrap();

        for _ in 0..2 {
            let ladder = Ladder::open(dir.path()).unwrap();
            assert_eq!(schema(ladder.database()), schema(&Database::open(&new).unwrap()));
            let standings = ladder.standings().unwrap();
            assert_eq!((standings.games, standings.rows.len()), (30, 4));
            let ada = standings.rows.iter().find(|row| row.version.bot == "ada").unwrap();
            assert_ne!(ada.version.rating.unwrap().value, 1557.2, "this is format 1's rating");
        }
    }
}
