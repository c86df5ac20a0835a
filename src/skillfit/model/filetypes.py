"""Which files are text, going by their names. The content decides for any other."""

TEXT_SUFFIXES = frozenset(
    ".md .markdown .mdx .txt .rst .adoc .json .jsonl .yaml .yml .toml .ini .cfg .env .csv .tsv .xml .html "
    ".htm .css .svg .sql .tex .py .js .mjs .cjs .jsx .ts .tsx .sh .bash .zsh .ps1 .psm1 .bat .cmd .rb .go "
    ".rs .java .c .h .cpp .cs .php .r".split()
)
BINARY_SUFFIXES = frozenset(
    ".png .jpg .jpeg .gif .webp .ico .bmp .tif .tiff .avif .heic .psd .pdf .docx .xlsx .pptx .doc .xls .ppt "
    ".odt .zip .gz .tgz .bz2 .xz .zst .7z .tar .jar .whl .skill .ttf .otf .woff .woff2 .eot .mp3 .mp4 .mov "
    ".wav .ogg .webm .pyc .so .dll .dylib .exe .wasm .class .sqlite .parquet .npy .npz .pkl .onnx".split()
)
PLAIN_PROSE_SUFFIXES = frozenset((".txt", ".rst", ".adoc"))
