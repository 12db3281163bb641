"""The media type of a file, by its extension.

`mimetypes` is not used, because its result depends on the machine: it lacks `.docx` in a slim
container, and calls `.csv` an Excel file on Windows. The server picks its parser by this type.
"""

from __future__ import annotations

import os

_OFFICE = "application/vnd.openxmlformats-officedocument"
_OPEN_DOCUMENT = "application/vnd.oasis.opendocument"
# Where the extension is the subtype, as in `image/png`.
_SUBTYPES = {
    "application": "json pdf rtf sql toml xml zip",
    "audio": "aac flac wav",
    "font": "otf ttf woff woff2",
    "image": "avif bmp gif heic heif png webp",
    "text": "css csv vtt",
    "video": "webm",
}
_EXTENSIONS = {
    "application/epub+zip": "epub",
    "application/gzip": "gz tgz",
    "application/msword": "doc dot",
    "application/vnd.ms-excel": "xls",
    "application/vnd.ms-excel.sheet.macroEnabled.12": "xlsm",
    "application/vnd.ms-outlook": "msg",
    "application/vnd.ms-powerpoint": "ppt pps",
    f"{_OFFICE}.presentationml.presentation": "pptx",
    f"{_OFFICE}.spreadsheetml.sheet": "xlsx",
    f"{_OFFICE}.wordprocessingml.document": "docx",
    f"{_OFFICE}.wordprocessingml.template": "dotx",
    f"{_OPEN_DOCUMENT}.presentation": "odp",
    f"{_OPEN_DOCUMENT}.spreadsheet": "ods",
    f"{_OPEN_DOCUMENT}.text": "odt",
    "application/x-ndjson": "jsonl ndjson",
    "application/x-tar": "tar",
    "application/xhtml+xml": "xhtml",
    "application/yaml": "yaml yml",
    "audio/mp4": "m4a",
    "audio/mpeg": "mp3 mpga",
    "audio/ogg": "ogg oga opus",
    "image/jpeg": "jpg jpeg jpe jfif",
    "image/svg+xml": "svg",
    "image/tiff": "tif tiff",
    "image/vnd.microsoft.icon": "ico",
    "message/rfc822": "eml",
    "text/calendar": "ics",
    "text/html": "html htm",
    "text/javascript": "js mjs",
    "text/markdown": "md markdown mdx",
    "text/plain": "txt text log srt",
    "text/tab-separated-values": "tsv",
    "text/vcard": "vcf",
    "text/x-python": "py",
    "text/x-rst": "rst",
    "text/x-tex": "tex",
    "video/mp4": "mp4 m4v",
    "video/mpeg": "mpeg mpg",
    "video/quicktime": "mov",
    "video/x-matroska": "mkv",
    "video/x-msvideo": "avi",
}
_TYPES = {f".{each}": kind for kind, listed in _EXTENSIONS.items() for each in listed.split()}
_TYPES |= {f".{sub}": f"{top}/{sub}" for top, listed in _SUBTYPES.items() for sub in listed.split()}


def media_type(file_name: str) -> str:
    return _TYPES.get(os.path.splitext(file_name)[1].lower(), "application/octet-stream")
