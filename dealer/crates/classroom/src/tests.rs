use std::{
    fs,
    io::{Cursor, Write},
};

use proptest::{prelude::*, test_runner::RngSeed};
use zip::{ZipWriter, write::SimpleFileOptions};

use crate::{
    archive, content_hash,
    detect::{self, DetectOptions},
    error::split_rejection,
    findings::Findings,
    inspect_zip, layout,
    recipe::Recipe,
    tree::{self, Tree},
};

const C: &str = "int main(void) {}";

fn zip_of(files: &[(impl AsRef<str>, impl AsRef<[u8]>)]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, contents) in files {
        let name = name.as_ref();
        match str::from_utf8(contents.as_ref()).ok().and_then(|text| text.strip_prefix("-> ")) {
            Some(target) => zip.add_symlink(name, target, SimpleFileOptions::default()).unwrap(),
            None => {
                zip.start_file(name, SimpleFileOptions::default()).unwrap();
                zip.write_all(contents.as_ref()).unwrap();
            }
        }
    }
    zip.finish().unwrap().into_inner()
}

/// Detects the recipe as if every program answered `hello`.
fn recipe(tree: &mut Tree) -> crate::error::Result<Recipe> {
    let options = DetectOptions { trial: Some(&|_, _| Ok(true)), ..DetectOptions::default() };
    detect::recipe(tree, options, &mut Findings::default())
}

/// Returns the summary of the zip's recipe, or the reason why it is rejected.
fn judge(zip: &[u8]) -> String {
    let tree = archive::read(Cursor::new(zip)).and_then(layout::unwrap);
    let recipe = split_rejection(tree.and_then(|mut tree| recipe(&mut tree))).unwrap();
    recipe.map_or_else(|rejection| rejection.reason, |recipe| recipe.summary)
}

#[track_caller]
fn expect(files: &[(&str, &str)], start: &str) {
    let judged = judge(&zip_of(files));
    assert!(judged.starts_with(start), "{judged}");
}

#[test]
fn the_bot_is_told_from_its_helpers() {
    let plays = "for line in sys.stdin: pass";
    expect(&[("a/b/sleuth.py", "x"), ("a/README", "x")], "Python: sleuth.py");
    expect(&[("Player.py", "x"), ("util.py", "x")], "Python: Player.py");
    expect(&[("main.py", "import bot"), ("bot.py", plays)], "Python: main.py");
    expect(&[("tune.py", "import bot"), ("bot.py", plays)], "Python: bot.py");
    expect(&[("a.py", "from player import P"), ("player.py", "class P: ...")], "Python: a.py");
    expect(&[("a.py", "x"), ("test_a.py", "import a"), ("dealer_sdk.py", "x")], "Python: a.py");
    expect(&[("bot.py", "x"), ("old/bot.py", "x"), ("docs/Makefile", "x")], "Python: bot.py");
    expect(&[("bot.py.txt", "x")], "Python: bot.py");
    expect(&[("a.py", "x"), ("v/pyvenv.cfg", ""), ("v/main.py", "x")], "Python: a.py");
    expect(&[("a.js", "x"), ("package.json", r#"{"main": "index.js"}"#)], "JavaScript: a.js");
    expect(&[("bot.c", C), ("bot", "\x7fELF"), ("b.c", ""), ("try.c", C)], "C: bot.c, b.c");
    expect(&[("a.c", "#include \"b.c\"\nint main() {}"), ("b.c", "")], "C: a.c");
    expect(&[("notes.txt", ""), ("p/Cargo.toml", ""), ("p/target/a.py", "x")], "Rust: p/Cargo");
}

#[test]
fn a_starters_files_are_added_for_its_game_but_never_over_a_students_own() {
    let java = "class Bot extends Player { makeAccusation(suspects); void main() {} }";
    expect(&[("Bot.java", java)], "Java: Bot.java, Player.java");
    let own = zip_of(&[("Bot.java", java), ("Base.java", "class Player {}")]);
    assert_eq!(judge(&own), "Java: Bot.java, Base.java");
    let c = "#include \"game.h\"\nint main() { make_move(); }";
    expect(&[("bot.c", c)], "C: bot.c, dealer.c, game.c");
    assert_eq!(judge(&zip_of(&[("bot.c", c), ("lib/game.h", "")])), "C: bot.c");
    assert_eq!(judge(&zip_of(&[("bot.c", &c.replace("make_move", "own"))])), "C: bot.c");
}

#[test]
fn what_cannot_run_is_explained() {
    expect(&[("main.py", "x"), ("bot.py", "y")], "it is ambiguous which of bot.py, main.py");
    expect(&[("a/Cargo.toml", ""), ("b/Cargo.toml", "")], "it is ambiguous which of a/Cargo.toml");
    expect(&[(".DS_Store", "x")], "it is empty");
    expect(&[("bot.py", "")], "bot.py is empty");
    expect(&[("Bot.java", "class Bot {}")], "Bot.java has no `main`");
    expect(&[("bot.exe", "MZ")], "bot.exe was built for another system");
    expect(&[("bot.rar", "x")], "bot.rar is an archive but no zip");
    expect(&[("bot.jar", "x")], "bot.jar is damaged");
    expect(&[("Cargo.toml", "\n[package")], "Cargo.toml, line 2");
}

#[test]
fn a_bot_toml_is_checked_before_anything_runs() {
    for (toml, start) in [
        ("run = ['sh', 'bot.sh']", "bot.toml: sh bot.sh"),
        ("run = 'sh\u{a0}bot.sh'", "bot.toml: sh bot.sh"),
        ("run = '.\\bot.sh'", "bot.toml: ./bot.sh"),
        (
            "run = 'sh bot.sh'\nbiuld = ''",
            "bot.toml, line 2: unknown key `biuld`; did you mean `build`",
        ),
        ("build = 'make'", "bot.toml, line 1: missing key `run`"),
        ("\nrun = ' '", "bot.toml, line 2: `run` is empty"),
        ("run = 'cd a && ./b'", "bot.toml, line 1: `run` is one command"),
        ("run = 'sh Bot.sh'", "it has no file Bot.sh to run; did you mean bot.sh?"),
        ("run = '../other/bot.sh'", "`../other/bot.sh` lies outside"),
        ("run = '/home/other/bot.sh'", "it needs `bot.sh`"),
    ] {
        expect(&[("bot.toml", toml), ("bot.sh", "x")], start);
    }
}

#[test]
fn java_compiles_what_main_uses_under_the_names_that_javac_wants() {
    let main = "public class Bot { Deck d; /* Spare */ public static void main(String[] a) {} }";
    let files = [
        ("Bot-1.java", main),
        ("Copy of Deck.java", "public class Deck {}"),
        ("Deck.java", "public class Deck { Card c; }"),
        ("Parts.java", "record Card() {}"),
        ("Spare.java", "class Spare {}"),
    ];
    assert_eq!(judge(&zip_of(&files)), "Java: Bot.java, Deck.java, Parts.java");
}

#[test]
fn a_lone_rust_file_gets_the_edition_that_it_needs() {
    for (body, edition) in [("if let A = a && b {}", "2024"), ("let gen = a && b;", "2021")] {
        let mut tree = Tree::default();
        tree.set("a.rs", format!("fn main() {{ {body} }}"));
        assert!(format!("{:?}", recipe(&mut tree).unwrap().build).contains(edition));
    }
}

#[test]
fn a_manifest_nested_without_end_is_only_rejected() {
    for text in [format!("[{}a]", "a.".repeat(20_000)), format!("a = {}", "[".repeat(20_000))] {
        expect(&[("Cargo.toml", &text)], "Cargo.toml, line 1");
        expect(&[("bot.toml", &text)], "bot.toml, line 1");
    }
}

#[test]
fn a_zip_stays_inside_its_folder() {
    for name in ["../a.py", "b/../../a.py", "/a.py", "..\\a.py"] {
        expect(&[(name, "x")], "the name");
    }
    expect(&[("a", "x"), ("a/b.py", "x")], "`a/b.py` is both");
    expect(&[("a.py", "-> /etc/passwd"), ("b.py", "-> ../c")], "it is empty; links that lead");
    expect(&[("bot.py", "-> v/2.txt"), ("v/2.txt", "x")], "Python: bot.py");
    expect(&[("top\\a.py", "x")], "Python: a.py");
}

#[test]
fn a_zip_is_bounded() {
    expect(&[(&("a/".repeat(40) + "b.py"), "x")], "its folders are more than 32 deep");
    expect(&[(&"a".repeat(300), "x")], "the name");

    let nested =
        |times| (0..times).fold(zip_of(&[("a.py", "x")]), |zip, _| zip_of(&[("z.zip", zip)]));
    assert_eq!(judge(&nested(3)), "Python: a.py");
    assert_eq!(judge(&nested(4)), "its zips are nested too deeply");

    let mut huge = zip_of(&[("a.py", "x")]);
    let size = huge.windows(4).position(|bytes| bytes == b"PK\x01\x02").unwrap() + 24;
    huge[size..size + 4].copy_from_slice(&(1_u32 << 30).to_le_bytes());
    assert_eq!(judge(&huge), "its files come to more than 256.0 MiB");

    let mut tree = Tree::default();
    assert!(tree.add("endless", std::io::repeat(0)).is_err());
    let added = (0..).take_while(|number| tree.add(&format!("{number}"), &[][..]).is_ok()).count();
    assert_eq!(added, tree::MAX_FILES);
}

#[test]
fn names_are_read_in_old_and_new_encodings() {
    let mut dos = zip_of(&[("Jos#.py", "x")]);
    while let Some(place) = dos.windows(4).position(|bytes| bytes == b"Jos#") {
        dos[place + 3] = 0x82;
    }
    assert_eq!(judge(&dos), "Python: José.py");
    expect(&[("Jose\u{301}.py", "x")], "Python: José.py");
}

#[test]
fn the_hash_follows_contents_and_not_wrapping() {
    let folder = tempfile::tempdir().unwrap();
    let hash = |name: &str, files: &[(&str, &str)]| {
        fs::write(folder.path().join(name), zip_of(files)).unwrap();
        content_hash(&folder.path().join(name)).unwrap()
    };
    let plain = hash("a.zip", &[("a.py", "x"), ("b", "y")]);
    assert_eq!(plain, hash("b.zip", &[("t/b", "y"), ("t/a.py", "x"), ("t/.git/c", "z")]));
    assert_ne!(plain, hash("c.zip", &[("a.py", "xy"), ("b", "")]));
    assert_ne!(plain, hash("d.zip", &[("a.py", "x"), ("c", "y")]));
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_damaged_zip_is_never_the_dealers_trouble(place in 0..1000_usize, byte: u8) {
        let mut zip = zip_of(&[("t/bot.toml", "run = 'sh a.sh'"), ("t/a.sh", "-> b"), ("t/b", "x")]);
        let place = place % zip.len();
        zip[place] = byte;
        prop_assert!(inspect_zip(&zip).is_ok());
    }

    #[test]
    fn odd_files_are_never_the_dealers_trouble(files in prop::collection::btree_map(
        r"([aé.]{1,2}/){0,2}(Cargo\.toml|package\.json|Makefile|[aé.-]{0,2}\.(java|c|rs|py|js|txt))",
        r#"(void main\(|fn main\(|class |package |public |import |#include |[{};"'\\/*é\n]){0,9}"#,
        0..5,
    )) {
        prop_assert!(inspect_zip(&zip_of(&files.into_iter().collect::<Vec<_>>())).is_ok());
    }
}
