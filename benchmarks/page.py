"""How soon the filters of a run's page work, while the rest of it is still on a slow line."""

import sys
import tempfile
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

from benchmarks.figures import Figure
from benchmarks.timing import PYTEST, Command, measure
from tests.support.browser import PROGRAM, chromium

BYTES_PER_S = 10e6 / 8
PACKET_BYTES = 16_384
# Milliseconds from the request until choosing a family shortens the list.
TRY_THE_FILTER = """async () => {
  while (performance.now() < 120_000) {
    const family = document.querySelector("#filters [name=family]"), shown = document.getElementById("shown");
    if (shown) {
      family.selectedIndex = 1;
      family.dispatchEvent(new Event("input", { bubbles: true }));
      if (shown.textContent.startsWith("30 of ")) break;
    }
    await new Promise((resolve) => setTimeout(resolve, 20));
  }
  return performance.now();
}"""


def page() -> list[Figure]:
    if not PROGRAM:
        print("page: skipped, as Chromium is not on the PATH", file=sys.stderr)
        return []
    with tempfile.TemporaryDirectory() as scratch:
        report = Path(scratch, "report.json")
        measure(Command([*PYTEST, "--model=blind", "--suite=v2", "--tb=no", f"--report={report}"], status=1))
        content = report.with_suffix(".html").read_bytes()
    filtered_s, whole_s = _load_slowly(content), len(content) / BYTES_PER_S
    detail = f"{filtered_s:.1f} s against {whole_s:.1f} s for {len(content) / 1e6:.0f} MB"
    return [Figure("filters of a v2 page work / it has loaded, at 10 Mbit/s", filtered_s / whole_s, 0.1, detail)]


def _load_slowly(content: bytes) -> float:
    """Seconds until the filters work. The rest of the file is not waited for, since its time follows from its size."""
    done = threading.Event()

    class SlowLine(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            self.wfile.write(b"HTTP/1.0 200 OK\r\nContent-Type: text/html\r\n\r\n")
            started = time.perf_counter()
            for end in range(PACKET_BYTES, len(content) + PACKET_BYTES, PACKET_BYTES):
                if done.wait(max(0, started + end / BYTES_PER_S - time.perf_counter())):
                    return
                self.wfile.write(content[end - PACKET_BYTES : end])

    with HTTPServer(("127.0.0.1", 0), SlowLine) as server, chromium() as browser:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            tab = browser.new_page()
            tab.set_content("<p>A browser that has just started has yet to load its fonts.")
            tab.goto(f"http://127.0.0.1:{server.server_port}/", wait_until="commit")
            return tab.evaluate(TRY_THE_FILTER) / 1000
        finally:
            done.set()
            server.shutdown()
