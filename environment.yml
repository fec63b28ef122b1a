# The compilers and libraries from conda-forge. docs/installing.md has the commands. Only mamba and micromamba read sel().
name: icd-explorer
channels:
  - conda-forge
dependencies:
  - c-compiler
  - cxx-compiler
  - sel(win): clangxx # MSVC lacks GCC's vector types.
  - sel(win): compiler-rt
  - sel(win): lld
  - cmake
  - ninja
  - pkg-config
  - cli11
  - eigen
  - expat
  - fast_float
  - fmt
  - giflib
  - icu
  - sel(unix): libblas=*=*openblas
  - libboost-headers
  - libcurl
  - sel(linux): libgl-devel
  - libparquet
  - sel(unix): libtorch>=2.11=cpu_generic*
  - sel(win): libtorch>=2.11=cpu_mkl*
  - sel(win): mkl-devel
  - libxgboost=*=cpu*
  - libzip
  - nlohmann_json
  - openssl
  - qt6-main
  - zlib
