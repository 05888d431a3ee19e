"""Reconstructs one scan in slabs, which may run on different machines, and joins them.

See docs/large-jobs.md.
"""

import shlex

TOMOLUX = shlex.split(config.get("tomolux", "tomolux"))
FLAGS = shlex.split(config.get("flags", ""))
OUTPUT = config["output"]
SLABS = int(config["slabs"])

# The count is in the name, so that the parts of another split are never joined.
PART = f"{OUTPUT}.slabs/{{part}}-of-{SLABS}"


rule join:
    input:
        expand(PART + ".mha", part=range(1, SLABS + 1)),
    output:
        OUTPUT,
    shell:
        "{TOMOLUX:q} join {input:q} -o {output:q}"


rule slab:
    input:
        config["scan"],
    output:
        temp(PART + ".mha"),
    log:
        PART + ".log",
    params:
        flags=FLAGS + [f"--slab={{part}}/{SLABS}"],
    resources:
        gpu=1,
    shell:
        "{TOMOLUX:q} reconstruct {input:q} {params.flags:q} -o {output:q} 2> {log:q}"
