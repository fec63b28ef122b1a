# cmake -DFOLDER=... -DFILES=a,b -DOUT=x.cpp -P embed.cmake: defines builtInFiles(), so that the built-in weights are
# found wherever a program is.
string(REPLACE "," ";" paths "${FILES}")
file(WRITE "${OUT}" "#include \"core/nn/catalogue/built_in_files.h\"\n\n"
    "std::span<const icd::BuiltInFile> icd::builtInFiles()\n{\n    static const BuiltInFile files[] = {\n")
foreach(path IN LISTS paths)
    file(SIZE "${FOLDER}/${path}" size)
    file(READ "${FOLDER}/${path}" digits HEX)
    string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${digits}")
    file(APPEND "${OUT}" "        {\"${path}\", {\"${bytes}\", ${size}}},\n")
endforeach()
file(APPEND "${OUT}" "    };\n    return files;\n}\n")
