"""Builds the jar with Maven, from Debian's packages alone and against the stand-in for JBWAPI, and runs Java on it."""

import os
import platform
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from comsat import __version__

PROJECT = Path(__file__).parents[1]
RELEASED_BOT = PROJECT.parents[1] / "tests/release/programs/5692f73/ReleasedBot.java"
REPOSITORY = Path("/usr/share/maven-repo")
LIBRARIES = {name: Path(f"/usr/share/java/{name}.jar") for name in ("jna", "gson", "jeromq")}
NEEDED = [
    REPOSITORY / "org/junit/junit-bom",  # the compiler plugin imports it, and its package does not say so
    REPOSITORY / "org/codehaus/mojo/exec-maven-plugin",
    *(
        REPOSITORY / f"org/apache/maven/plugins/maven-{name}-plugin"
        for name in ("compiler", "jar", "resources", "shade")
    ),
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
        "jbwapi.jar": stand_in,
        "comsat.target": folder / "target",
        "comsat.command": Path(sys.executable).with_name("comsat"),
        "comsat.platforms": "none" if library else PLATFORM,
    }
    if library:
        (folder / "prebuilt" / PLATFORM).mkdir(parents=True)
        shutil.copy(library, folder / "prebuilt" / PLATFORM)
        properties["comsat.prebuilt"] = folder / "prebuilt"
    _package(PROJECT, folder, properties)

    (jar,) = (folder / "target").glob("*.jar")
    others = LIBRARIES | {"jbwapi": stand_in}
    sources = [PROJECT / "tests/ScriptedBot.java", RELEASED_BOT]
    _compile(sources, [jar, *others.values()], programs)
    return Java(jar, others | {"programs": programs}, os.environ | (_sanitizer_settings(library) if library else {}))


def build_one_jar(java):
    """The example's own build, after the jar and the stand-in have been put where `mvn install` would."""
    folder = java.jar.parents[1]
    dependency = "<groupId>net.java.dev.jna</groupId><artifactId>jna</artifactId><version>debian</version>"
    stand_in_pom = (
        "<project><modelVersion>4.0.0</modelVersion><groupId>com.github.JavaBWAPI</groupId><artifactId>JBWAPI"
        f"</artifactId><version>2.1.0</version><dependencies><dependency>{dependency}</dependency></dependencies></project>"
    )
    for path, jar, pom in [
        (f"comsat/comsat/{__version__}/comsat-{__version__}", java.jar, (PROJECT / "pom.xml").read_text("utf-8")),
        ("com/github/JavaBWAPI/JBWAPI/2.1.0/JBWAPI-2.1.0", java.others["jbwapi"], stand_in_pom),
    ]:
        (folder / "repository" / path).parent.mkdir(parents=True)
        shutil.copy(jar, folder / "repository" / f"{path}.jar")
        (folder / "repository" / f"{path}.pom").write_text(pom, "utf-8")
    project = shutil.copytree(PROJECT / "examples", folder / "example", ignore=shutil.ignore_patterns("target"))
    _package(project, folder, {})
    return project / "target" / "AI"


def _package(project, folder, properties):
    (folder / "settings.xml").write_text(SETTINGS)
    properties = properties | {"maven.repo.local": folder / "repository"}
    maven = ["mvn", "-B", "-q", "-s", folder / "settings.xml", *(f"-D{key}={it}" for key, it in properties.items())]
    subprocess.run([*maven, "package"], cwd=project, env=os.environ | {"MAVEN_OPTS": " ".join(QUICK_START)}, check=True)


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
