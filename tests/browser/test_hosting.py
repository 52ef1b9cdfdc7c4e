import os
import shutil
import subprocess
import sys
import sysconfig
from contextlib import contextmanager

import psutil
import pytest

from tests.browser.driver import ROOT, free_port, serve, wait_for_port
from tests.browser.files import HITTERS
from tests.programs import require

# Each server's first request, when it knows no page yet.
DEEP_LINK, DEEP_READOUT = "path?penalty=ridge&lam=3", "At λ = 3, ridge"
NGINX = """
daemon off; master_process off; pid nginx.pid; error_log stderr;
events {{}}
http {{
    access_log off;
    client_body_temp_path body; proxy_temp_path proxy;
    fastcgi_temp_path other; uwsgi_temp_path other; scgi_temp_path other;
    server {{ listen 127.0.0.1:{port}; {location} }}
}}
"""


@contextmanager
def nginx_before(server, folder):
    location = (ROOT / "deploy" / "nginx.conf").read_text().replace("8501", str(server.port))
    port = free_port()
    (folder / "nginx.conf").write_text(NGINX.format(port=port, location=location))
    process = subprocess.Popen([require("nginx"), "-p", folder, "-c", "nginx.conf", "-e", "stderr"])
    try:
        wait_for_port(port, process)
        yield f"http://127.0.0.1:{port}/shrinklab"
    finally:
        process.kill()
        process.wait()


def test_by_default_the_server_listens_on_loopback_only(server):
    sockets = psutil.Process(server.process.pid).net_connections()
    assert {s.laddr.ip for s in sockets if s.status == psutil.CONN_LISTEN} == {"127.0.0.1"}


def test_behind_nginx_under_a_sub_path(new_visitor, tmp_path):
    with serve("--server.baseUrlPath=shrinklab") as server, nginx_before(server, tmp_path) as url:
        visitor = new_visitor(url).open(DEEP_LINK)
        assert DEEP_READOUT in visitor.readout
        assert "of 19 features" in visitor.upload("Hitters.csv", HITTERS).readout
        assert "lam" in visitor.click("Step").query
        assert b"CRBI" in visitor.download("Save")
        assert visitor.open(url).marks
        visitor.page.goto("about:blank")


def test_under_community_cloud_s_frame_share_gives_the_plain_address(new_visitor):
    with serve("--server.baseUrlPath=~/+") as server:
        visitor = new_visitor(f"{server.url}/~/+").open(DEEP_LINK).click("Share")
        assert DEEP_READOUT in visitor.readout
        assert visitor.page.locator("input.link").input_value() == f"{server.url}/{DEEP_LINK}"
        visitor.page.goto("about:blank")


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The working tree, committed to a repository of its own."""
    folder = tmp_path_factory.mktemp("repository")
    git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.org"]
    run(*git, "init", "-q", folder)
    run(*git, f"--git-dir={folder / '.git'}", f"--work-tree={ROOT}", "add", "-A", cwd=ROOT)
    run(*git, "commit", "-q", "-m", "The working tree", cwd=folder)
    run(*git, "checkout", "-q", ".", cwd=folder)
    return folder


def install(folder, *requirement):
    """Into a new environment that borrows this one's dependencies, but not its Shrinklab."""
    run(sys.executable, "-m", "venv", "--without-pip", folder)
    (packages,) = folder.glob("lib/*/site-packages")
    (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    offline = ["--no-deps", "--no-build-isolation", "--no-index", "--ignore-installed"]
    run(folder / "bin" / "python", "-m", "pip", "install", *offline, *requirement, cwd=folder)
    return packages


def lend_kernels(packages):
    """Compiling is most of a first start, and one test of it is enough."""
    for source in (ROOT / "solvers").rglob("*"):
        copy = packages / "shrinklab" / source.relative_to(ROOT)
        if source.suffix == ".py":
            shutil.copystat(source, copy)
        elif source.suffix in (".nbi", ".nbc"):
            copy.parent.mkdir(exist_ok=True)
            shutil.copy(source, copy)


def check_library(folder):
    code = "import shrinklab.solvers as s; print(s.__file__, s.fit([[0], [2]], [1, 5], 0).coef)"
    assert run(folder / "bin" / "python", "-c", code, cwd=folder).split() == [
        str(next(folder.glob("lib/*/site-packages/shrinklab/solvers/__init__.py"))),
        "[2.]",
    ]


def test_a_wheel_runs_from_a_read_only_install_with_no_writable_home(
    new_visitor, repository, tmp_path
):
    run(sys.executable, "-m", "build", "--wheel", "--no-isolation", "-o", tmp_path, repository)
    folder = tmp_path / "environment"
    packages = install(folder, *tmp_path.glob("*.whl"))
    assert {path.name.split("-")[0] for path in packages.iterdir()} == {
        "dependencies.pth",
        "shrinklab",
    }
    for part in [".streamlit", "analysis", "datasets", "figures", "pages", "solvers", "ui"]:
        for file in run("git", "ls-files", part, cwd=repository).splitlines():
            assert (packages / "shrinklab" / file).is_file()

    run("chmod", "-R", "a-w", folder)
    # Root may write anywhere until it gives up its capabilities.
    powerless = [require("setpriv"), "--bounding-set=-all"] if os.geteuid() == 0 else []
    env = {"HOME": str(folder), "XDG_CACHE_HOME": str(folder), "NUMBA_THREADING_LAYER": "workqueue"}
    try:
        with serve(
            command=[*powerless, folder / "bin" / "shrinklab"], env=env, cwd=folder
        ) as server:
            visitor = new_visitor(server.url).open(DEEP_LINK)
            assert DEEP_READOUT in visitor.readout
            visitor.page.goto("about:blank")
        assert not list(folder.rglob("*.nbi"))
    finally:
        run("chmod", "-R", "u+w", folder)
    lend_kernels(packages)
    check_library(folder)


def test_an_install_from_a_git_url(new_visitor, repository, tmp_path):
    lend_kernels(install(tmp_path, f"git+{repository.as_uri()}"))
    check_library(tmp_path)
    with serve(command=[tmp_path / "bin" / "shrinklab"]) as server:
        visitor = new_visitor(server.url).open("cross-validation")
        assert "validation error" in visitor.readout
        visitor.page.goto("about:blank")


def test_the_command_in_an_editable_install(new_visitor, tmp_path):
    install(tmp_path, "--editable", ROOT)
    with serve(command=[tmp_path / "bin" / "shrinklab"]) as server:
        visitor = new_visitor(server.url).open(DEEP_LINK)
        assert DEEP_READOUT in visitor.readout
        visitor.page.goto("about:blank")


def test_the_page_is_dressed_before_any_numerical_library_loads():
    code = "import sys, shrinklab.app; print(*sys.modules)"
    loaded = run(sys.executable, "-c", code, cwd=ROOT).split()
    assert not {"numpy", "pandas", "pyarrow", "numba", "scipy"} & set(loaded)
