"""The build cache: what it notices, who may use it, its bounds, and runs that collide or are killed."""

import os
import shutil
import signal
import subprocess

import pytest
from harness import ASCSIM

SOURCE = '#include <cstdio>\n#include "value.h"\nint main() { std::printf("%d %d", VALUE + MORE, ASCSIM_ARCH); }\n'
# Logs each compile, and each call. On request, it stops halfway through a link and kills the build.
CLANG = """#!/usr/bin/env bash
[[ " $* " == *" -c "* ]] && echo >>"$(dirname "$0")/compiles"
echo >>"$(dirname "$0")/calls"
if [[ -n ${KILL_LINK-} && " $* " == *" -lascsim "* ]]; then
    while [[ $1 != -o ]]; do shift; done
    echo half >"$2"
    exec kill -KILL $PPID
fi
exec clang++-19 "$@"
"""


class Project:
    def __init__(self, folder):
        self.folder = folder
        self.programs = folder / "cache" / "programs"
        for name, text in {"main.asc": SOURCE, "value.h": "#define VALUE 1\n", "clang": CLANG, "compiles": ""}.items():
            (folder / name).write_text(text)
        (folder / "clang").chmod(0o700)

    def start(self, *options, **variables):
        variables |= {"ASCSIM_CACHE_DIR": str(self.programs.parent), "ASCSIM_CLANG": str(self.folder / "clang")}
        return subprocess.Popen(
            [ASCSIM, "run", "main.asc", *(options or ["-DMORE=0"])],
            cwd=self.folder,
            env=os.environ | variables,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )

    def run(self, *options):
        return self.start(*options).communicate()[0]

    @property
    def compiles(self):
        return len((self.folder / "compiles").read_text())


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


def test_it_notices_a_header_a_flag_a_platform_and_another_compiler(project):
    assert (project.run(), project.run(), project.compiles) == ("1 2201", "1 2201", 1)
    header = project.folder / "value.h"
    before = header.stat()
    header.write_text("#define VALUE 2\n")
    os.utime(header, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert project.run() == "2 2201"
    assert project.run("-DMORE=10") == "12 2201"
    assert project.run("-DMORE=0", "-p", "atlas-350") == "2 3510"
    os.utime(project.folder / "clang", (1, 1))
    assert (project.run(), project.compiles) == ("2 2201", 5)


def test_it_notices_a_header_that_comes_to_exist_and_repeats_warnings(project):
    (project.folder / "far" / "sub").mkdir(parents=True)
    (project.folder / "far" / "sub" / "deep.h").write_text("#define DEEP 1\n")
    (project.folder / "value.h").write_text(
        """#include <sub/deep.h>
#if __has_include("more/extra.h")
#define VALUE DEEP + 10
#else
#define VALUE DEEP
#endif
#warning from the preprocessor
int Empty() {}
"""
    )

    def run():
        output = project.run("-DMORE=0", "-Inear", "-Ifar")
        assert "from the preprocessor" in output
        assert "does not return a value" in output
        return output.splitlines()[-1]

    assert run() == "1 2201"
    (project.folder / "calls").unlink()
    assert (run(), (project.folder / "calls").exists()) == ("1 2201", False)
    for name, text, printed in ("near/sub/deep.h", "#define DEEP 2\n", "2 2201"), ("far/more/extra.h", "", "12 2201"):
        (project.folder / name).parent.mkdir(parents=True)
        (project.folder / name).write_text(text)
        assert run() == printed


def test_it_notices_a_library_that_comes_earlier_on_the_path(project):
    (project.folder / "value.h").write_text("int Value();\n#define VALUE Value()\n")
    for folder, value in ("far", 5), ("near", 6):
        (project.folder / folder).mkdir()
        (project.folder / "value.cpp").write_text(f"int Value() {{ return {value}; }}\n")
        command = [f"{ASCSIM}-cc", "--plain-cpp", "-lib", "value.cpp", "-o", f"{folder}/libvalue.a"]
        subprocess.run(command, cwd=project.folder, check=True)
        assert project.run("-DMORE=0", "-X-Lnear", "-X-Lfar", "-X-lvalue") == f"{value} 2201"
    assert project.compiles == 1


def test_it_notices_another_build_of_ascsim(project):
    copy = project.folder / "ascsim"
    (copy / "bin").mkdir(parents=True)
    (copy / "lib").mkdir()
    root = ASCSIM.parent.parent
    for name in "include", "share", "lib/libascsim_pass.so":
        (copy / name).symlink_to(root / name)
    for name in "bin/ascsim", "bin/ascsim-cc", "lib/libascsim.so":
        shutil.copy(root / name, copy / name)

    def build():
        variables = {"LD_LIBRARY_PATH": str(copy / "lib"), "ASCSIM_CACHE_DIR": str(project.programs.parent)}
        command = [copy / "bin/ascsim", "build", "main.asc", "-DMORE=0"]
        return subprocess.check_output(command, cwd=project.folder, env=os.environ | variables)

    first = build()
    assert build() == first
    os.utime(copy / "bin/ascsim-cc", (1, 1))
    assert build() != first


def test_runs_at_the_same_time_compile_once_into_a_private_folder(project):
    runs = [project.start("-DMORE=0", "-o", f"out{number}") for number in range(4)]
    assert [run.communicate()[0] for run in runs] == ["1 2201"] * 4
    assert project.compiles == 1
    assert project.programs.stat().st_mode & 0o777 == 0o700


def test_a_kill_leaves_nothing_that_passes_for_a_program(project):
    assert project.start(KILL_LINK="1").wait() == -signal.SIGKILL
    assert [path.read_text() for path in project.programs.glob("*/program")] == ["half\n"]
    assert project.run() == "1 2201"


def test_an_open_folder_is_refused_and_old_entries_go(project):
    project.programs.mkdir(parents=True)
    project.programs.chmod(0o777)
    assert "others can write to it" in project.run()
    project.programs.chmod(0o700)

    def entry(name, size, time):
        path = project.programs / name
        path.mkdir() if size is None else (path.touch(), os.truncate(path, size))
        os.utime(path, (time, time))
        return path

    abandoned, oldest, newer = entry("scratch", None, 1), entry("a", 600 << 20, 2), entry("b", 600 << 20, 3)
    assert project.run() == "1 2201"
    assert (abandoned.exists(), oldest.exists(), newer.exists()) == (False, False, True)
