# The compilers and libraries from conda-forge. docs/installing.md has the commands.
name: icd-explorer
channels:
  - conda-forge
dependencies:
  - c-compiler
  - cxx-compiler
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
  - libblas=*=*openblas
  - libboost-headers
  - libcurl
  - libgl-devel # Only Linux has this one.
  - libparquet
  - libtorch>=2.11=cpu_generic*
  - libxgboost=*=cpu*
  - libzip
  - nlohmann_json
  - openssl
  - qt6-main
  - uchardet
  - zlib
