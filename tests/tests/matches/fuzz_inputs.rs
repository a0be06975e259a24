//! The inputs from which fuzzing starts, and those with which it once broke something.

use dealer_tests::{fuzz::TARGETS, in_checkout};

fn inputs(folder: &str) -> impl Iterator<Item = (String, Vec<u8>)> {
    let files =
        std::fs::read_dir(in_checkout(&format!("tests/fuzz/{folder}"))).into_iter().flatten();
    files
        .map(|file| file.unwrap().path())
        .map(|path| (path.display().to_string(), std::fs::read(path).unwrap()))
}

#[test]
fn every_target_accepts_its_seeds_and_refuses_rubbish() {
    for (name, target) in TARGETS {
        let seeds: Vec<_> = inputs(&format!("seeds/{name}")).collect();
        assert!(!seeds.is_empty(), "{name}");
        for (path, input) in seeds {
            assert!(target(&input), "{path}");
        }
        // Whether these are accepted does not matter; they must not panic.
        for (_, input) in inputs(&format!("findings/{name}")) {
            target(&input);
        }
        for nest in ["[", "{\"id\":", "a={"] {
            assert!(!target(format!("a={}\n", nest.repeat(100_000)).as_bytes()), "{name}");
            assert!(
                !target(format!("{{\"id\":2,\"a\":{}\n", nest.repeat(100_000)).as_bytes()),
                "{name}"
            );
        }
    }
}
