"""A student's commands, with bots named as people name them on Windows."""

import json
import os
import subprocess
import sys
from pathlib import Path

from support import BOTS, DIST, PATIENT, SLEUTH, Case

SYSTEM = Path(os.environ["SYSTEMROOT"]) / "System32"


class Commands(Case):
    def batch(self, name, line):
        file = self.dir / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(f"@echo off\n{line}\n")

    def test_a_students_day(self):
        out, _ = self.dealer("new", "python", "my bot")
        self.assertIn(r'dealer 100 ".\my bot" builtin:naive', out)
        self.dealer("check", r".\my bot", *PATIENT)
        self.dealer("4", r".\my bot\bot.py", "builtin:naive", "--out", "run", *PATIENT)
        self.assertIn("naive", self.dealer("replay", "run", "1")[0])
        self.assertIn("bot", self.dealer("review", "run", "bot")[0])
        seen, _ = self.dealer("replay", "run", "1", "--seat", "0", "--format", "json")
        # As Windows PowerShell's `>` saves it.
        (self.dir / "seen.jsonl").write_text(seen, encoding="utf-16")
        self.assertTrue(self.dealer("solve", "seen.jsonl")[0])
        self.dealer("feed", "seen.jsonl", "my bot")
        self.assertIn("stronger", self.dealer("compare", "builtin:logic", "builtin:random")[0])
        out, err = self.dealer("play", "builtin:naive", typed="help\r\n")
        self.assertIn("You have left the table", out + err)

    def test_paths_and_commands(self):
        script = self.copy(SLEUTH, r"my bots\sleuth.py")
        native = self.copy(BOTS / "starter.exe", r"my bots\native.exe")
        self.batch("first.bat", r'python "%~dp0my bots\sleuth.py"')
        self.batch(r"tools\second.cmd", r'"my bots\native.exe"')
        self.env["PATH"] += f";{self.dir / 'tools'}"
        for bot, name in [
            (r".\my bots\sleuth.py", "sleuth"),
            (str(script), "sleuth"),
            (str(native.with_suffix("")), "native"),
            (f'"{native}" --fast', "native"),
            (f'"{sys.executable}" -u "my bots\\sleuth.py"', "sleuth"),
            (r"python3 'my bots\sleuth.py'", "sleuth"),
            (r".\first.bat", "first"),
            ("first", "first"),
            ("second now", "second"),
        ]:
            with self.subTest(bot):
                self.assertEqual(self.plays(bot, "--jobs", "1"), name)

    def test_a_build_line_goes_to_cmd(self):
        self.copy(BOTS / "starter.exe", r"bot\made before.bin")
        (self.dir / r"bot\bot.toml").write_text(
            "build = 'mkdir out && copy \"made before.bin\" out\\bot.exe'\nrun = 'out\\bot'\n"
        )
        self.plays("bot")

    def test_the_stores_python_is_passed_over_for_the_launcher(self):
        self.copy(SLEUTH)
        self.batch(r"WindowsApps\python.bat", "exit /b 9009")
        self.env["PATH"] = f"{self.dir / 'WindowsApps'};{SYSTEM}"
        _, err = self.dealer("1", "sleuth.py", "builtin:naive", status=2)
        self.assertIn("only opens the Microsoft Store", err)

        self.batch(r"launcher\py.bat", f'"{sys.executable}" %2 %3')
        self.env["PATH"] += f";{self.dir / 'launcher'}"
        self.plays("sleuth.py")
        self.assertEqual(self.plays("py -3 sleuth.py"), "sleuth")

    def test_there_is_no_sandbox(self):
        out, _ = self.dealer("doctor", status=1)
        self.assertIn("there is no sandbox on Windows", out)
        self.copy(SLEUTH, r"class\ada.py")
        _, err = self.dealer("tournament", "class", "--out", "run", status=2)
        self.assertIn("there is no sandbox on Windows", err)
        self.assertIn("--no-sandbox", err)

    def test_the_wheel_installs(self):
        (wheel,) = DIST.glob("*-win_amd64.whl")
        quiet = {"capture_output": True, "stdin": subprocess.DEVNULL}
        subprocess.run([sys.executable, "-m", "venv", self.dir / "venv"], check=True, **quiet)
        scripts = self.dir / "venv/Scripts"
        install = ["-m", "pip", "install", "--no-index", "--disable-pip-version-check", wheel]
        subprocess.run([scripts / "python.exe", *install], check=True, **quiet)
        play = "import dealer_sdk, dealer_bots; dealer_bots.play(['builtin:naive'] * 2, 4)"
        subprocess.run([scripts / "python.exe", "-c", play], check=True, **quiet)
        self.env["PATH"] = f"{scripts};{self.env['PATH']}"
        self.dealer("new", "python", "bot", program=scripts / "dealer.exe")
        table = ("2", "bot", "builtin:naive", "--format", "json", *PATIENT)
        out, _ = self.dealer(*table, program=scripts / "dealer.exe")
        rows = json.loads(out.splitlines()[-1])["standings"]
        self.assertFalse(any(row["faults"] for row in rows))
