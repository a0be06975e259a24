//! In each language, a bot that answers every request with the same three suspects.

pub const PYTHON: &str = r#"import json, sys
for line in sys.stdin:
    message = json.loads(line)
    if "id" in message:
        print(json.dumps({"id": message["id"], "suspects": ["pto", "nnn", "jco"]}))
"#;

pub const SHELL: &str = r#"while read -r line; do
  case $line in *'"id":'*)
    id=${line#*'"id":'}
    echo '{"id":'"${id%%,*}"',"suspects":["pto","nnn","jco"]}'
  esac
done
"#;

/// Needs `createInterface` from `readline`.
pub const JAVASCRIPT: &str = r#"createInterface({ input: process.stdin }).on("line", (line) => {
  const { id } = JSON.parse(line);
  if (id) console.log(JSON.stringify({ id, suspects: ["pto", "nnn", "jco"] }));
});
"#;

/// This also compiles as C++.
pub const C: &str = r#"#include <stdio.h>
#include <stdlib.h>
#include <string.h>
int main(void) {
    static char line[1 << 16];
    while (fgets(line, sizeof line, stdin)) {
        const char *id = strstr(line, "\"id\":");
        if (id) printf("{\"id\":%d,\"suspects\":[\"pto\",\"nnn\",\"jco\"]}\n", atoi(id + 5));
        fflush(stdout);
    }
}
"#;

pub const JAVA: &str = r#"public class Sleuth {
    public static void main(String[] arguments) {
        for (var input = new java.util.Scanner(System.in); input.hasNextLine(); ) {
            String[] parts = input.nextLine().split("\"id\":|,");
            if (parts[1].isEmpty())
                System.out.println("{\"id\":" + parts[2] + ",\"suspects\":[\"pto\",\"nnn\",\"jco\"]}");
        }
    }
}
"#;

pub const RUST: &str = r##"fn main() {
    for line in std::io::stdin().lines().map(Result::unwrap) {
        if let Some((_, rest)) = line.split_once(r#""id":"#) {
            let id = rest.split(',').next().unwrap();
            println!(r#"{{"id":{id},"suspects":["pto","nnn","jco"]}}"#);
        }
    }
}
"##;
