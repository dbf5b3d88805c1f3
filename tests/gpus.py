"""A simulated card, at the boundary of torch. Its sums are done on the CPU, and its errors are worded as torch's."""

import os
from pathlib import Path
from types import SimpleNamespace

import torch

NO_CUDA = AssertionError("Torch not compiled with CUDA enabled")
NO_DRIVER = RuntimeError("Found no NVIDIA driver on your system. Please check that you have an NVIDIA GPU")
OLD_DRIVER = RuntimeError("The NVIDIA driver on your system is too old (found version 12040). Please update")
NO_KERNELS = RuntimeError("CUDA error: no kernel image is available for execution on the device\nCUDA kernel errors")
ASSERTED = RuntimeError("CUDA error: device-side assert triggered\nCUDA kernel errors might be asynchronously reported")


def simulate(patch=setattr, failure=None, name="Simulated", capability=(8, 0), trap=None, kind="cuda"):
    """Every use of the card raises `failure`. The first model to run once the file `trap` exists spoils the card."""
    card = SimpleNamespace(failure=failure, name=name, total_memory=16 * 2**30)
    ones, move, embed = torch.ones, torch.nn.Module.to, torch.nn.functional.embedding

    def real(device):
        if not str(device).startswith(kind):
            return device
        if card.failure:
            raise card.failure
        return "cpu"

    def embedding(*arguments, **options):
        if trap and os.path.exists(trap):
            os.remove(trap)
            card.failure = ASSERTED
        if card.failure is ASSERTED:
            raise ASSERTED
        return embed(*arguments, **options)

    patch(torch, "ones", lambda *size, device=None, **options: ones(*size, device=real(device), **options))
    patch(torch.nn.Module, "to", lambda module, device, *more, **options: move(module, real(device), *more, **options))
    patch(torch.nn.functional, "embedding", embedding)
    patch(torch.cuda, "get_device_properties", lambda device: card)
    patch(torch.cuda, "get_device_name", lambda device: name)
    patch(torch.cuda, "get_device_capability", lambda device: capability)
    return card


def driver(folder: Path, listing: str | None) -> str:
    """A PATH whose `nvidia-smi` prints this, or finds no card."""
    script = folder / "nvidia-smi"
    script.write_text(f"#!/bin/sh\necho '{listing}'\n" if listing else "#!/bin/sh\nexit 9\n")
    script.chmod(0o755)
    return f"{folder}{os.pathsep}{os.environ['PATH']}"


def in_workers(folder: Path, arguments: str) -> str:
    """A PYTHONPATH under which each worker of the GPU queue calls `simulate` with these arguments as it starts."""
    (folder / "sitecustomize.py").write_text(
        "import sys\n"
        "if {'--parent', 'gpu'} <= set(sys.orig_argv):\n"
        "    from tests import gpus\n"
        f"    gpus.simulate({arguments})\n"
    )
    return os.pathsep.join([str(folder), str(Path(__file__).parents[1])])
