/* Answers `hello`, and crashes at the next request: `crasher null` or `crasher divide`. */
#include <stdio.h>
#include <string.h>

int main(int count, char **words) {
    static char line[1 << 16];
    volatile int zero = 0;
    while (fgets(line, sizeof line, stdin)) {
        if (strstr(line, "\"hello\"")) {
            puts("{\"id\":1}");
            fflush(stdout);
        } else if (strstr(line, "\"id\"")) {
            return strcmp(words[1], "null") == 0 ? *(int *)(size_t)zero : count / zero;
        }
    }
    return 0;
}
