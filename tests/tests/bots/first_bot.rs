//! Follows docs/first-bot.md from top to bottom.

use dealer_tests::{Run, Scratch, binary, blocks, in_checkout, rust_cache};

#[test]
fn every_block_of_the_page_works() {
    let page = std::fs::read_to_string(in_checkout("docs/first-bot.md")).unwrap();
    let scratch = Scratch::default();
    let mut improved = 0;
    for (_, language, text) in blocks(&page) {
        if language != "sh" {
            // Its first line is a comment that names the file.
            let (_, file) = text.lines().next().unwrap().split_once(' ').unwrap();
            assert!(scratch.path(file).exists(), "`dealer new` wrote no {file}");
            scratch.write(file, text);
            continue;
        }
        for line in text.lines() {
            let is_match = line.starts_with("dealer 200 ");
            let options = if is_match { " --seed 1 --timeout 60 --format json" } else { "" };
            let script = format!("dealer() {{ \"$DEALER\" \"$@\"; }}; {line}{options}");
            let mut shell = scratch.program("sh");
            shell.args(["-c", &script]).env("DEALER", binary("dealer"));
            shell.env("XDG_CACHE_HOME", rust_cache());
            let run = Run::from(shell.output().unwrap()).exits(0);
            assert!(!run.stderr.contains("warning:"), "{line}\n{}", run.stderr);
            if is_match {
                let name = line.split(' ').nth(2).unwrap().trim_start_matches("./");
                assert!(run.row(name)["wins"].as_u64() > Some(100), "{line}\n{}", run.stdout);
                improved += 1;
            }
        }
    }
    assert_eq!(improved, 2, "the page has a bot in Python and one in Rust");
}
