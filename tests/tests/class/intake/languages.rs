//! Each language as it is really handed in, built and played with and without the sandbox.

use dealer_tests::{Scratch, require};

use super::{assert_played, bots::*, confinements, play, tournament, zip};

#[track_caller]
fn all_play(scratch: &Scratch, names: &[&str]) {
    for confinement in confinements() {
        let run = scratch.dealer(&tournament("in", &format!("out{confinement}"), confinement));
        assert_played(&run.exits(0), names);
    }
}

#[test]
fn python_and_shell() {
    let scratch = Scratch::default();
    let importer = b"import brain\n";
    let wrapped = zip(&[
        ("hw 3/bot/sleuth.py", importer),
        ("hw 3/bot/brain.py", PYTHON.as_bytes()),
        ("hw 3/report.pdf", b"%PDF"),
        ("hw 3/.DS_Store", b"\0"),
        ("__MACOSX/hw 3/bot/._sleuth.py", b"\0"),
    ]);
    scratch
        .write(
            "in/José Núñez.py",
            [b"# caf\xe9\r\n", PYTHON.replace('\n', "\r\n").as_bytes()].concat(),
        )
        .write("in/package/sleuth/__init__.py", "")
        .write("in/package/sleuth/__main__.py", "from . import brain\n")
        .write("in/package/sleuth/brain.py", PYTHON)
        .write(
            "in/sdk.py",
            format!(
                "from importlib.util import find_spec; assert find_spec('dealer_sdk')\n{PYTHON}"
            ),
        )
        .write("in/shell/bot.sh", "#!/bin/sh\r\n. ./loop.sh\r\n")
        .write("in/shell/loop.sh", SHELL.replace('\n', "\r\n"))
        .write("in/told/bot.toml", "run = \"MODE=fast python 'my code/a.py' 7\"\n")
        .write("in/told/main.py", "raise SystemExit")
        .write(
            "in/told/my code/a.py",
            format!("import os, sys\nassert os.environ['MODE'] + sys.argv[1] == 'fast7'\n{PYTHON}"),
        )
        .write("in/wrapped.zip", wrapped);
    all_play(&scratch, &["José Núñez", "package", "sdk", "shell", "told", "wrapped"]);
    assert_played(&play(&scratch, "in/wrapped.zip").exits(0), &["wrapped"]);
}

#[test]
fn javascript() {
    let Some(_) = require("node", "apt-get install nodejs") else { return };
    let scratch = Scratch::default();
    let common = format!("const {{ createInterface }} = require('readline');\n{JAVASCRIPT}");
    scratch
        .write("package.json", r#"{"type": "module"}"#)
        .write("in/common/sleuth.js", "require('./brain');\n")
        .write("in/common/brain.js", &common)
        .write(
            "in/module.js",
            format!("import {{ createInterface }} from 'readline';\n{JAVASCRIPT}"),
        )
        .write("in/npm/package.json", r#"{"main": "index.js", "scripts": {"start": "node b.js"}}"#)
        .write("in/npm/a.js", "process.exit(1);")
        .write("in/npm/b.js", "require('brain');")
        .write("in/npm/node_modules/brain/index.js", &common);
    all_play(&scratch, &["common", "module", "npm"]);
}

#[test]
fn c_and_cpp() {
    let Some(_) = require("make", "apt-get install build-essential") else { return };
    let Some(_) = require("c++", "apt-get install build-essential") else { return };
    let scratch = Scratch::default();
    scratch
        .write("in/lone.c", C)
        .write("in/made/Makefile", "sleuth: a.o\r\n\t$(CC) -o sleuth a.o\r\n")
        .write("in/made/a.c", C)
        .write("in/made/a.o", "from another machine")
        .write("in/made/sleuth", b"\xcf\xfa\xed\xfe from another machine")
        .write("in/mixed/include/two.h", "extern \"C\" int two(void);\n")
        .write("in/mixed/src/two.c", "int two(void) { int class = 2; return class; }\n")
        .write("in/mixed/src/sleuth.cpp", format!("#include \"two.h\"\nint n = two();\n{C}"))
        .write("in/mixed/tests/check.cpp", "int main() { return 1; }")
        .write("in/told/bot.toml", "build = \"mkdir out && cc -o out/b *.c\"\nrun = \"out/b\"\n")
        .write("in/told/a.c", C);
    all_play(&scratch, &["lone", "made", "mixed", "told"]);
    assert_played(&play(&scratch, "in/lone.c").exits(0), &["lone"]);
}

#[test]
fn java() {
    let Some(_) = require("javac", "apt-get install default-jdk-headless") else { return };
    let scratch = Scratch::default();
    let checked = JAVA.replace("for (", "if (Accent.E != 233) return;\nfor (");
    scratch
        .write("in/ada lovelace.java", format!("\u{feff}{JAVA}"))
        .write(
            "in/packaged/src/edu/Sleuth.java",
            format!("package edu;\nimport edu.util.*;\n{checked}"),
        )
        .write(
            "in/packaged/src/edu/util/Accent.java",
            b"package edu.util;\r\npublic class Accent { public static char E = '\xe9'; }",
        )
        .write(
            "in/packaged/src/edu/SleuthTest.java",
            "import org.junit.Test;\nclass SleuthTest {}",
        );
    assert_played(&play(&scratch, "'in/ada lovelace.java'").exits(0), &["ada lovelace"]);

    scratch.write("Sleuth.java", JAVA);
    assert!(scratch.program("javac").arg("Sleuth.java").status().unwrap().success());
    let class = std::fs::read(scratch.path("Sleuth.class")).unwrap();
    let manifest = b"Main-Class: Sleuth\n";
    scratch
        .write("in/jar.jar", zip(&[("META-INF/MANIFEST.MF", manifest), ("Sleuth.class", &class)]));
    all_play(&scratch, &["ada lovelace", "jar", "packaged"]);
}
