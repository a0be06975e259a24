//! `builtin:master` as a program of its own.

fn main() {
    dealer_example_players::run("master");
}
