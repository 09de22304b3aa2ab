"""A PyTorch extension that filters a photograph with votive::stencil, checked against SciPy.

    python torch_filter.py [PHOTOGRAPH]

Needs torch, ninja, nvcc, scipy, pillow and votive. Without a file it takes scikit-image's "camera",
a CC0 photograph by Lav Varshney.
"""

import argparse
import sys
from pathlib import Path

import numpy as np
import torch
import votive
from numpy.typing import NDArray
from PIL import Image
from scipy import ndimage
from torch.utils.cpp_extension import load_inline

DECLARATIONS = r"""
#include <cuda_runtime_api.h>

#include <string>
#include <votive/core.cuh>

using In = votive::PitchedSpan<const float, 2>;
using Out = votive::PitchedSpan<float, 2>;
using Weights = votive::Array<float, 25>;

void correlate(In in, Out out, Weights weights, const std::string& mode, float outside,
               cudaStream_t stream);
"""

# This half includes nothing of PyTorch's, which nvcc is slow to compile.
KERNELS = r"""
#include <votive/algorithm/stencil.cuh>

struct Correlate {
  Weights weights;

  template <class Window>
  __device__ float operator()(Window at) const {
    float sum = 0;
    for (int dy = -2; dy <= 2; ++dy) {
      for (int dx = -2; dx <= 2; ++dx) sum += weights[5 * (dy + 2) + dx + 2] * at(dx, dy);
    }
    return sum;
  }
};

void correlate(In in, Out out, Weights weights, const std::string& mode, float outside,
               cudaStream_t stream) {
  const auto run = [&](auto border) {
    votive::stencil(in, out, votive::radius<2>, border, Correlate{weights}, stream);
  };
  if (mode == "constant") return run(votive::border::constant(outside));
  if (mode == "nearest") return run(votive::border::clamp);
  if (mode == "wrap") return run(votive::border::wrap);
  if (mode == "reflect") return run(votive::border::reflect);
  if (mode == "mirror") return run(votive::border::mirror);
  throw std::invalid_argument(mode + " is not constant, nearest, wrap, reflect or mirror");
}
"""

BINDING = r"""
#include <ATen/ops/empty.h>
#include <c10/cuda/CUDAGuard.h>
#include <c10/cuda/CUDAStream.h>
#include <torch/library.h>

at::Tensor correlateTensor(const at::Tensor& image, at::ArrayRef<double> given, std::string mode,
                           double outside) {
  TORCH_CHECK(image.is_cuda() && image.scalar_type() == at::kFloat,
              "the image must be a float32 tensor on a GPU");
  TORCH_CHECK(given.size() == Weights::SIZE, "there must be 5 x 5 weights");
  Weights weights;
  for (std::size_t i = 0; i < given.size(); ++i) weights[i] = static_cast<float>(given[i]);

  const c10::cuda::CUDAGuard onItsDevice(image.device());
  const at::Tensor result = at::empty(image.sizes(), image.options());
  correlate(In::fromStrides(image.const_data_ptr<float>(), image.sizes(), image.strides()),
            Out::fromStrides(result.data_ptr<float>(), result.sizes(), result.strides()), weights,
            mode, static_cast<float>(outside), c10::cuda::getCurrentCUDAStream());
  return result;
}

TORCH_LIBRARY(votive_example, library) { library.def("correlate", correlateTensor); }
"""

MODES = ("constant", "nearest", "wrap", "reflect", "mirror")  # by SciPy's names
OUTSIDE = 128.0

# The slope along a slanted line. Small integers make every sum exact, so the results must be equal.
SMOOTH = np.array([1.0, 4.0, 6.0, 4.0, 1.0])
SLOPE = np.array([-1.0, -2.0, 0.0, 2.0, 1.0])
WEIGHTS = np.outer(SMOOTH, SLOPE) + 3 * np.outer(SLOPE, SMOOTH)


def build_extension() -> None:
    load_inline(  # type: ignore[no-untyped-call, unused-ignore]
        "votive_example",
        cpp_sources=[DECLARATIONS, BINDING],
        cuda_sources=[DECLARATIONS, KERNELS],
        extra_include_paths=[votive.get_include()],
        is_python_module=False,
        no_implicit_headers=True,
    )


def read_photograph(path: Path | None) -> NDArray[np.float32]:
    """Its grey levels."""
    if path is None:
        try:
            from skimage.data import camera
        except ImportError:
            sys.exit("Name a photograph, or install scikit-image for its sample")
        return np.asarray(camera(), dtype=np.float32)  # type: ignore[no-untyped-call, unused-ignore]
    try:
        with Image.open(path) as image:
            deep = image.mode.startswith(("I", "F"))  # converting would clip these
            levels = np.asarray(image if deep else image.convert("L"), dtype=np.float32)
    except (OSError, ValueError, Image.DecompressionBombError) as error:
        sys.exit(f"{path} cannot be read as an image: {error}")
    if not np.array_equal(levels, levels.round().clip(0, 65535)):
        sys.exit(f"{path} needs whole levels from 0 to 65535, for exact sums: save it as a PNG")
    return levels


def count_mismatches(image: torch.Tensor, mode: str) -> int:
    found = torch.ops.votive_example.correlate(image, WEIGHTS.ravel().tolist(), mode, OUTSIDE)
    expected = ndimage.correlate(image.cpu().numpy(), WEIGHTS, mode=mode, cval=OUTSIDE)
    return int(np.count_nonzero(found.cpu().numpy() != expected))


def main() -> None:
    parser = argparse.ArgumentParser(description="Filters a photograph, and compares with SciPy.")
    parser.add_argument("photograph", nargs="?", type=Path)
    photograph = read_photograph(parser.parse_args().photograph)
    if not torch.cuda.is_available():
        sys.exit("PyTorch finds no GPU: check nvidia-smi, and that this is a CUDA build of it")
    build_extension()

    mismatches = 0
    with torch.cuda.stream(torch.cuda.Stream()):  # type: ignore[no-untyped-call, unused-ignore]
        whole = torch.from_numpy(photograph).cuda()
        height, width = whole.shape
        crop = whole[height // 5 :, width // 3 + 1 :]  # no copy: its rows have gaps between them
        for name, image in (("whole", whole), ("crop", crop)):
            for mode in MODES:
                wrong = count_mismatches(image, mode)
                print(f"{name:5} {mode:8} {wrong} of {image.numel()} pixels differ from SciPy's")
                mismatches += wrong
    if mismatches != 0:
        sys.exit("The results differ.")
    print("Every border equals SciPy's.")


if __name__ == "__main__":
    main()
