"""Builds the jar with Maven, from Debian's packages alone and against the stand-in for JBWAPI, and runs Java on it."""

import os
import platform
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

PROJECT = Path(__file__).parents[1]
RELEASED_BOT = PROJECT.parents[1] / "tests/release/programs/5692f73/ReleasedBot.java"
REPOSITORY = Path("/usr/share/maven-repo")
LIBRARIES = {name: Path(f"/usr/share/java/{name}.jar") for name in ("jna", "gson", "jeromq")}
NEEDED = [
    REPOSITORY / "org/junit/junit-bom",  # the compiler plugin imports it, and its package does not say so
    REPOSITORY / "org/codehaus/mojo/exec-maven-plugin",
    *(REPOSITORY / f"org/apache/maven/plugins/maven-{name}-plugin" for name in ("compiler", "jar", "resources")),
]
SETTINGS = f"""<settings><mirrors><mirror>
<id>debian</id><mirrorOf>*</mirrorOf><url>file://{REPOSITORY}</url>
</mirror></mirrors></settings>"""
PLATFORM = "linux-" + platform.machine().replace("_", "-")
QUICK_START = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"]


def has_tools():
    return shutil.which("mvn") and shutil.which("javac") and all(map(Path.exists, [*LIBRARIES.values(), *NEEDED]))


@dataclass
class Java:
    jar: Path
    others: dict[str, Path]  # the rest of the class path
    env: dict[str, str]

    def command(self, main="comsat.ScriptedBot", *flags):
        return ["java", *flags, "-cp", os.pathsep.join(map(str, [self.jar, *self.others.values()])), main]


def build(folder, library=None):
    """The jar holds `library`, or else one that Maven builds for this machine."""
    stand_in, programs = folder / "stand_in.jar", folder / "programs"
    _compile((PROJECT / "tests/stand_in").rglob("*.java"), [], folder / "stand_in")
    Path(shutil.make_archive(folder / "stand_in", "zip", folder / "stand_in")).replace(stand_in)

    properties = {f"{name}.version": "debian" for name in LIBRARIES} | {
        "maven.repo.local": folder / "repository",
        "jbwapi.jar": stand_in,
        "comsat.target": folder / "target",
        "comsat.command": Path(sys.executable).with_name("comsat"),
        "comsat.platforms": "none" if library else PLATFORM,
    }
    if library:
        (folder / "prebuilt" / PLATFORM).mkdir(parents=True)
        shutil.copy(library, folder / "prebuilt" / PLATFORM)
        properties["comsat.prebuilt"] = folder / "prebuilt"
    (folder / "settings.xml").write_text(SETTINGS)
    maven = ["mvn", "-B", "-q", "-s", folder / "settings.xml", *(f"-D{key}={it}" for key, it in properties.items())]
    subprocess.run([*maven, "package"], cwd=PROJECT, env=os.environ | {"MAVEN_OPTS": " ".join(QUICK_START)}, check=True)

    (jar,) = (folder / "target").glob("*.jar")
    others = LIBRARIES | {"jbwapi": stand_in}
    sources = [PROJECT / "tests/ScriptedBot.java", PROJECT / "examples/ExampleBot.java", RELEASED_BOT]
    _compile(sources, [jar, *others.values()], programs)
    return Java(jar, others | {"programs": programs}, os.environ | (_sanitizer_settings(library) if library else {}))


def _compile(sources, class_path, out):
    flags = [*(f"-J{flag}" for flag in QUICK_START), "--release", "8", "-Xlint:all,-options,-path", "-Werror"]
    subprocess.run(["javac", *flags, "-cp", os.pathsep.join(map(str, class_path)), "-d", out, *sources], check=True)


def _sanitizer_settings(library):
    """A sanitized library needs its runtime loaded before Java, which handles its own faults and frees little."""
    linked = subprocess.run(["ldd", library], check=True, capture_output=True, text=True).stdout
    runtimes = [found for name in ("libasan", r"libstdc\+\+") for found in re.findall(rf"=> (\S*{name}\S*)", linked)]
    if "libasan" not in linked:
        return {}
    return {"LD_PRELOAD": " ".join(runtimes), "ASAN_OPTIONS": "handle_segv=0:detect_leaks=0"}
