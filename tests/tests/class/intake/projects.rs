//! Projects as IDEs and notebooks leave them.

use dealer_tests::{Run, Scratch, require};
use serde_json::json;

use super::{
    assert_excluded, assert_played,
    bots::{C, JAVA, PYTHON},
    confinements, play,
    sites::hand_ins,
    tournament,
};

/// Plays the folder `in`, confined if the host can.
fn play_class(scratch: &Scratch) -> Run {
    scratch.dealer(&tournament("in", "out", confinements().pop().unwrap()))
}

fn utf_16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(bytes).collect()
}

#[test]
fn the_bot_is_the_program_that_answers_hello() {
    let scratch = Scratch::default();
    scratch
        .write("in/stub/agent.py", PYTHON)
        .write("in/stub/main.py", "print('Hi')")
        .write("in/reader/agent.py", PYTHON)
        .write("in/reader/plot.py", "print(len(input()))")
        .write("in/copy/agent.py", PYTHON)
        .write("in/copy/agent copy.py", format!("# old\n{PYTHON}"));
    let dry = scratch.dealer("tournament in --dry-run --no-sandbox --startup-timeout 60").exits(0);
    let choice = "agent.py plays, and not plot.py (no answer to `hello`).";
    dry.prints(choice).prints("Nothing was played");
    assert_played(&play_class(&scratch), &["copy", "reader", "stub"]);
    assert!(scratch.read("out/feedback/reader.txt").contains(choice));
    assert_played(&play(&scratch, "in/reader"), &["reader"]);
}

#[test]
fn a_script_that_is_no_bot_is_not_run_on_its_authors_machine() {
    let scratch = Scratch::default();
    let clean = format!("touch {}", scratch.path("ran").display());
    scratch.write("mine/agent.py", format!("{PYTHON}(")).write("mine/clean.sh", clean);
    play(&scratch, "mine").exits(2).says("SyntaxError");
    assert!(!scratch.path("ran").exists());
}

#[test]
fn an_untouched_starter_never_wins_over_the_students_own_file() {
    let scratch = Scratch::default();
    for name in ["stale", "broken", "idle"] {
        scratch.dealer(&format!("new python in/{name} --game three-of-a-crime")).exits(0);
    }
    let own = scratch.read("in/stale/bot.py") + "# my own\n";
    scratch.write("in/stale/bot_final.py", &own).write("in/broken/bot_final.py", own + "(");
    scratch.write("in/idle/plot.py", "print(1)");
    let run = play_class(&scratch);
    assert_played(&run, &["idle", "stale"]);
    assert_excluded(&run, "broken", "hello");
    let class = hand_ins(&scratch);
    assert_eq!(
        class["stale"]["choices"],
        json!(["bot_final.py plays, and not bot.py (an untouched starter)."])
    );
    assert_eq!(class["idle"]["flags"], json!(["an untouched starter"]));
    assert!(scratch.read("out/feedback/broken.txt").contains("bot.py is an untouched starter"));
}

#[test]
fn python_projects_and_notebooks_play() {
    let scratch = Scratch::default();
    let importing = |line: &str| format!("{line}\n{PYTHON}");
    let notebook = |cells: &[&str]| {
        let cell = |text: &&str| json!({"cell_type": "code", "source": Vec::from_iter(text.split_inclusive('\n'))});
        let prose = json!({"cell_type": "markdown", "source": "My bot!"});
        json!({"cells": Vec::from_iter(cells.iter().map(cell).chain([prose]))}).to_string()
    };
    let function = format!("def start():\n  {}", PYTHON.replace('\n', "\n  "));
    scratch
        .write("in/src/pyproject.toml", "[project.scripts]\nbot = 'clue.cli:start'")
        .write("in/src/src/clue/__init__.py", "")
        .write("in/src/src/clue/util.py", "X = 1")
        .write(
            "in/src/src/clue/cli.py",
            format!("from clue import util\nfrom .util import X\n{function}"),
        )
        .write("in/root/lib/util.py", "X = 1")
        .write("in/root/app/bot.py", importing("from lib.util import X"))
        .write("in/bare/clue/util.py", "X = 1")
        .write("in/bare/clue/bot.py", importing("from clue.util import X"))
        .write("in/again/bot.py", importing("import helper"))
        .write("in/again/helper (1).py", "X = 1")
        .write(
            "in/cells.ipynb",
            notebook(&["%matplotlib inline\n!pip install x", "%%bash\nls -l", PYTHON]),
        )
        .write("in/colab.ipynb", notebook(&[&importing("%%writefile bot.py"), "!python bot.py"]))
        .write("in/export.py", importing("get_ipython().run_line_magic('matplotlib', 'inline')"))
        .write("in/wide.py", utf_16(&importing("# coding: utf-16"), u16::to_be_bytes));
    let all = ["again", "bare", "cells", "colab", "export", "root", "src", "wide"];
    assert_played(&play_class(&scratch), &all);
    for file in ["cells.ipynb", "export.py", "wide.py"] {
        assert_played(&play(&scratch, &format!("in/{file}")), &[file.split('.').next().unwrap()]);
    }
}

#[test]
fn c_projects_play_whatever_was_built_before() {
    if require("cmake", "apt install cmake").is_none() {
        return;
    }
    let scratch = Scratch::default();
    let lists = "cmake_minimum_required(VERSION 9.9)\nproject(a C)\nadd_executable(a src/a.c)\n";
    scratch
        .write("in/stale/CMakeLists.txt", lists)
        .write("in/stale/src/a.c", C)
        .write("in/stale/src/unlisted.c", "#error")
        .write("in/stale/build/CMakeCache.txt", "")
        .write("in/stale/build/Makefile", "all:\n\tfalse\n")
        .write(
            "in/defined/CMakeLists.txt",
            format!("{lists}target_compile_definitions(a PRIVATE ON=1)"),
        )
        .write("in/defined/src/a.c", C.replace("if (id)", "if (id && ON)"))
        .write("in/wide/a.c", utf_16(&format!("#include \"a.h\"\n{C}"), u16::to_le_bytes))
        .write("in/wide/a.h", utf_16("int a;", u16::to_le_bytes))
        .write("in/two/Makefile", "all: agent main")
        .write("in/two/agent.c", C)
        .write("in/two/main.c", "int main(void) { return 0; }");
    assert_played(&play_class(&scratch), &["defined", "stale", "two", "wide"]);
}

#[test]
fn java_projects_play_with_a_stub_and_with_resources() {
    if require("javac", "apt install default-jdk-headless").is_none() {
        return;
    }
    let scratch = Scratch::default();
    let reads = "class Sleuth { static { Sleuth.class.getResource(\"w.txt\").getFile(); }";
    let bot = format!("package clue;\n{}", JAVA.replace("class Sleuth {", reads));
    scratch
        .write("in/ide/ide.iml", "")
        .write(
            "in/ide/src/Main.java",
            "public class Main { public static void main(String[] a) {} }",
        )
        .write("in/ide/src/clue/Sleuth.java", &bot)
        .write("in/ide/src/clue/w.txt", "1")
        .write("in/flat/Sleuth.java", &bot)
        .write("in/flat/w.txt", "1");
    assert_played(&play_class(&scratch), &["flat", "ide"]);
}

#[test]
fn a_node_module_may_await_at_its_top_level() {
    if require("node", "apt install nodejs").is_some() {
        let scratch = Scratch::default();
        let import = "const { createInterface } = await import('node:readline');";
        scratch.write("in/ada.js", format!("{import}\n{}", super::bots::JAVASCRIPT));
        assert_played(&play_class(&scratch), &["ada"]);
    }
}

#[test]
fn a_go_module_plays_whatever_version_wrote_it() {
    if require("go", "apt install golang-go").is_none() {
        return;
    }
    let scratch = Scratch::default();
    scratch.dealer("new go in/ada/cmd/bot --game three-of-a-crime").exits(0);
    std::fs::remove_file(scratch.path("in/ada/cmd/bot/go.mod")).unwrap();
    let own =
        scratch.read("in/ada/cmd/bot/bot.go").replace("main\n", "main\nimport _ \"clue/util\"\n");
    scratch
        .write("in/ada/go.mod", "module clue\n\ngo 1.99.1\n\ntoolchain go1.99.2\n")
        .write("in/ada/util/util.go", "package util")
        .write("in/ada/cmd/bot/final.go", own);
    assert_played(&play_class(&scratch), &["ada"]);
    assert!(hand_ins(&scratch)["ada"]["choices"].to_string().contains("final.go plays"));
}
