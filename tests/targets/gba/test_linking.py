"""Generated sources through real compilers, and the starter game through Make and CMake."""

import os
import subprocess
import sysconfig
from pathlib import Path

import pytest
from PIL import Image, ImageDraw

from halfword.formats.asset import File, Record
from halfword.targets.gba.integration import depfile
from halfword.targets.gba.linking import link_files
from halfword.targets.gba.verify.emulator import running
from support import halfword

PATH = {"PATH": sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"], "MAKEFLAGS": "", "MAKELEVEL": ""}

CMAKE = """
cmake_minimum_required(VERSION 3.19)
set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_C_COMPILER arm-none-eabi-gcc)
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
project(game C ASM)
include(cmake/halfword.cmake)
file(GLOB sources src/*.c src/*.s)
add_executable(game.elf ${sources})
target_compile_options(game.elf PRIVATE -mcpu=arm7tdmi -mthumb -O2 -ffreestanding)
target_link_libraries(game.elf -mcpu=arm7tdmi -mthumb -nostdlib "-T\\"${CMAKE_SOURCE_DIR}/src/gba.ld\\"" gcc)
halfword_assets(game.elf)
add_custom_command(TARGET game.elf POST_BUILD COMMAND ${CMAKE_OBJCOPY} -O binary game.elf game.gba)
"""


def run(*command, **options):
    done = subprocess.run(command, env=os.environ | PATH, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.mark.parametrize("form", ["asm", "c"])
@pytest.mark.parametrize("language", ["c", "c++"])
def test_the_bytes_come_back_under_bin2s_s_names(here, form, language):
    name = "2 é*/#$(x)"
    data = {f"{name}.bin": bytes(range(256)) + b"odd", f"{name}.none": b""}
    record = Record(kind="level", name=name, files=[File(n, "", 0) for n in data], facts={"width": 7, "art": ["*/"]})
    for file, text in link_files(record, data, [], form).items():
        assert text.isascii()
        Path(file).write_text(text)
    array = "_2_______x__bin"
    Path("main.txt").write_text(
        f'#include <stdio.h>\n#include "level_2_______x_.h"\nstatic char fits[{array}_size];\n'
        f'int main(void) {{ for (const uint8_t *p = {array}; p < {array}_end; p++) printf("%02x", *p);\n'
        f'printf(" %d %d %d", (int)((uintptr_t){array} % 4), (int)sizeof fits, LEVEL_2_______X__WIDTH); }}'
    )
    run("cc", "-c", *Path().glob("level_*.[cs]"), "-o", "data.o")
    run("cc", "-Wall", "-Werror", "-pedantic", "data.o", "-x", language, "main.txt", "-o", "main")
    assert run("./main").split() == [data[f"{name}.bin"].hex(), "0", "259", "7"]
    assert f".rodata.{array}".encode() in Path("data.o").read_bytes()


@pytest.mark.parametrize("name", ["a b.png", "$(shell touch x).png", "#1: [a]*.png", "a;touch x", "a=b|c%"])
def test_make_reads_a_depfile_with_any_name(here, name):
    Path("deps.d").write_text(depfile([(["out"], [name])]))
    Path("Makefile").write_text("out:\n\t@echo remade\ninclude deps.d\n")
    Path(name).touch()
    Path("out").touch()
    os.utime(name, (1, 1))
    assert "up to date" in run("make")
    os.utime("out", (0, 0))
    assert run("make") == "remade\n"
    os.remove(name)
    assert run("make") == "remade\n"
    assert not Path("x").exists()


def height_after_running(rom):
    """Where the hero's lowest object starts on the screen, once it has run right for a while."""
    with running(Path(rom).read_bytes()) as console:
        console.run(40, "right")
        objects = console.words(0x07000000)[::2]
        return max(objects[objects & 0x200 == 0] & 255)


def raise_the_floor():
    with Image.open("art/start.png") as picture:
        ImageDraw.Draw(picture).line((70, 207, 130, 177), 253)
        picture.save("art/start.png")


@pytest.mark.parametrize("tool", ["make", "Unix Makefiles", "Ninja"])
def test_the_starter_game_builds_and_follows_its_art(here, monkeypatch, tool):
    halfword("init", "my game")
    monkeypatch.chdir("my game")
    build = ["make", "-j2"]
    if tool != "make":
        halfword("runtime", "cmake", "--with", "cmake")
        Path("CMakeLists.txt").write_text(CMAKE)
        run("cmake", "-B", "build", "-G", tool)
        build = ["cmake", "--build", "build"]
    run(*build)
    before, when = height_after_running("build/game.gba"), os.stat("build/game.gba").st_mtime_ns
    run(*build)
    assert os.stat("build/game.gba").st_mtime_ns == when

    raise_the_floor()
    assert "hw_move" not in run(*build).replace("hw_move.c.o ", "")
    assert height_after_running("build/game.gba") < before

    with open("halfword.toml", "a") as manifest, open("src/main.c", "a") as main:
        manifest.write('[levels.second]\nsources = "art/start.png"\n')
        main.write("const void *second(void) { return second_lnd; }\n")
    run(*build)
    assert os.stat("build/game.gba").st_mtime_ns != when


def test_init_overwrites_nothing(here):
    Path("Makefile").write_text("mine")
    assert "Makefile: already exists" in halfword("init", ".", fails=True).stderr
    assert os.listdir() == ["Makefile"]
