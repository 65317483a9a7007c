"""Prints the size and the clock in a report from nextpnr, and fails if one misses its limit."""

import argparse
import json
import sys
from pathlib import Path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("report", type=Path)
    parser.add_argument("--mhz", type=float, required=True, help="lowest clock")
    parser.add_argument("--luts", type=int, required=True, help="most LUT4s")
    parser.add_argument("--rams", type=int, required=True, help="most block RAMs")
    parser.add_argument("--dsps", type=int, required=True, help="most DSP multipliers")
    args = parser.parse_args()

    report = json.loads(args.report.read_text("utf-8"))
    used = {cell: entry["used"] for cell, entry in report["utilization"].items()}
    mhz = min(clock["achieved"] for clock in report["fmax"].values())
    # TRELLIS_COMB is a LUT4 in any use: logic, carry chain or distributed RAM.
    luts, rams, dsps = used["TRELLIS_COMB"], used["DP16KD"], used["MULT18X18D"]
    rows = [
        (f"{mhz:.1f} MHz after routing", f"at least {args.mhz:g}", mhz >= args.mhz),
        (f"{luts:,} LUT4s", f"at most {args.luts:,}", luts <= args.luts),
        (f"{rams} block RAMs", f"at most {args.rams}", rams <= args.rams),
        (f"{dsps} DSP multipliers", f"at most {args.dsps}", dsps <= args.dsps),
    ]
    for figure, limit, met in rows:
        print(f"{figure:<26}{limit:<18}{'ok' if met else 'MISSED'}")
    print(f"{used['TRELLIS_FF']:,} flip-flops")
    sys.exit(0 if all(met for _, _, met in rows) else 1)


if __name__ == "__main__":
    main()
