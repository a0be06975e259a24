"""Every kind of fault in docs/faults.md, and every way in which the dealer ends."""

import subprocess
import sys

from support import BOTS, PATIENT, ROOT, Case, games, is_running, wait_until

QUICK = ("--timeout", "500ms", "--startup-timeout", "60s")


class Faults(Case):
    def setUp(self):
        super().setUp()
        self.copy(ROOT / "tests/bots/misfit.py")
        self.copy(ROOT / "tests/windows/troublemaker.py")

    def forfeits(self, bot, kind, words, *options):
        with self.subTest(bot):
            table = ("1", bot, "builtin:random", "--fixed-seats", "--seed", "1")
            _, err = self.dealer(*table, *(options or PATIENT))
            self.assertIn(f": {kind}: ", err)
            self.assertIn(words, err)

    def family(self):
        wait_until((self.dir / "pids").exists)
        return [int(pid) for pid in (self.dir / "pids").read_text().split()]

    def assert_gone(self, pids):
        self.assertEqual(len(pids), 3)
        wait_until(lambda: not any(map(is_running, pids)), seconds=10)

    def test_timeouts(self):
        self.forfeits("misfit.py spins", "timeout", "no reply within 500 ms", *QUICK)
        self.forfeits("misfit.py no_newline", "timeout", "no line end", *QUICK)

    def test_a_bot_that_stops_reading(self):
        # The last of 32 seats is never asked, so its notices pile up until the pipe is full.
        table = ("400", *["builtin:naive"] * 31, "misfit.py deaf", "--fixed-seats", "--jobs", "1")
        _, err = self.dealer(*table, "--game", "three-of-a-crime", "--max-rounds", "1", *QUICK)
        self.assertIn("it has stopped reading its input", err)

    def test_crashes(self):
        self.forfeits("misfit.py raises", "crash", "KeyError")
        self.forfeits("misfit.py closes_stdout", "crash", "closed its stdout")
        self.copy(BOTS / "crasher.exe")
        self.forfeits(r".\crasher null", "crash", "0xC0000005 (access violation)")
        self.forfeits(r".\crasher divide", "crash", "0xC0000094 (integer division by zero)")

    def test_an_exit_is_noticed_while_a_child_holds_the_pipe(self):
        self.forfeits("troublemaker.py exits_behind_child", "crash", "exited with status 3")
        self.assert_gone(self.family())

    def test_bad_replies(self):
        self.forfeits("misfit.py not_utf8", "malformed", "not UTF-8")
        self.forfeits("misfit.py wrong_id", "malformed", "the reply has id")
        self.forfeits("misfit.py unknown_card", "illegal", "did you mean")

    def test_floods(self):
        self.forfeits("misfit.py long_line", "flood", "on one line")
        self.forfeits("misfit.py much_chatter", "flood", "of chatter")

    def test_memory(self):
        limit = ("--memory", "96MiB")
        self.forfeits("troublemaker.py hog", "memory", "96.0 MiB of memory", *PATIENT, *limit)
        self.plays("misfit.py", *limit)

    def test_a_bot_that_keeps_timing_out_is_benched(self):
        table = ("7", "misfit.py spins", "builtin:random", "--fixed-seats", "--jobs", "1")
        self.dealer(*table, "--timeout", "100ms", "--startup-timeout", "60s", "--out", "run")
        kinds = [game["faults"][0]["kind"] for game in games(self.dir / "run")]
        self.assertEqual(kinds, ["timeout"] * 5 + ["benched"] * 2)

    def test_what_is_no_fault(self):
        for quirk in ("chatter", "crlf_and_bom", "byte_by_byte", "much_stderr", "one_game"):
            with self.subTest(quirk):
                self.plays(f"misfit.py {quirk} 1", "--jobs", "1")

    def test_python_speaks_utf8_whatever_the_code_page(self):
        self.env["PYTHONIOENCODING"] = "cp437"
        self.forfeits("troublemaker.py speaks", "crash", "Zoë → 数 in utf-8")

    def test_a_failed_hello_stops_the_run(self):
        _, err = self.dealer("1", "misfit.py no_hello", "builtin:naive", *PATIENT, status=2)
        self.assertIn("no module named wits", err)

    def hang(self, **options):
        table = ("1", "troublemaker.py hangs", "builtin:random", "--fixed-seats", "--out", "run")
        dealer = self.start(*table, "--timeout", "none", "--startup-timeout", "60s", **options)
        pids = self.family()
        self.assertTrue(all(map(is_running, pids)))
        return dealer, pids

    def test_killing_the_dealer_ends_every_descendant(self):
        dealer, pids = self.hang()
        _, err = self.dealer("resume", "run", status=2)
        self.assertIn("another dealer is using", err)
        dealer.kill()
        self.assert_gone(pids)

    def test_ctrl_c_stops_the_run(self):
        hidden = subprocess.STARTUPINFO(dwFlags=subprocess.STARTF_USESHOWWINDOW)
        dealer, pids = self.hang(creationflags=subprocess.CREATE_NEW_CONSOLE, startupinfo=hidden)
        # Only a process on the dealer's console can press the key there.
        press = (
            "from ctypes import windll; k = windll.kernel32; k.FreeConsole(); "
            f"assert k.AttachConsole({dealer.pid}); k.SetConsoleCtrlHandler(None, True); "
            "k.GenerateConsoleCtrlEvent(0, 0)"
        )
        subprocess.run([sys.executable, "-c", press], check=True, capture_output=True)
        self.assertEqual(dealer.wait(timeout=30), 130)
        self.assert_gone(pids)
        self.assertEqual(games(self.dir / "run"), [])

    def test_a_closed_stdout_ends_the_run_quietly(self):
        dealer = self.start("1000000", "builtin:naive", "builtin:naive", "--jobs", "1")
        dealer.stdout.readline()
        dealer.stdout.close()
        self.assertEqual(dealer.wait(timeout=60), 0)
