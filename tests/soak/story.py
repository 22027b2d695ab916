"""The story of killed_story.py, with many seeds. HARDPOINT_SEEDS says how many."""

import os
import shutil
import sys
import traceback
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from killed_story import Dcs, Luanti, play
from support import Rig

EVERY_NTH_ON_LUANTI, AT_ONCE_PER_CORE = 20, 2


def main(folder):
    count, unbroken = int(os.environ.get("HARDPOINT_SEEDS", "500")), play(Rig(folder / "unbroken"), Dcs, 0, kills=0)[0]
    ended = Counter()

    def differs(seed):
        rig = Rig(folder / str(seed))
        try:
            ending, ways = play(rig, Dcs if seed % EVERY_NTH_ON_LUANTI else Luanti, seed, kills=3)
            ended.update(ways)
            assert ending == unbroken, (ways, ending)
        except Exception:
            print(f"seed {seed}: {traceback.format_exc(-2)}", flush=True)
            return True
        shutil.rmtree(rig.folder)
        return False

    with ThreadPoolExecutor(AT_ONCE_PER_CORE * os.cpu_count()) as threads:
        failed = sum(threads.map(differs, range(1, count + 1)))
    print(f"{count} stories, {count // EVERY_NTH_ON_LUANTI} on Luanti; {failed} differed. Ended by: {dict(ended)}")
    return failed


if __name__ == "__main__":
    sys.exit(bool(main(Path(sys.argv[2]))))
