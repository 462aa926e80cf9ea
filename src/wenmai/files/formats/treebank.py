"""CoNLL-U as documents: one for each `newdoc` or else the file, or with `lines` each sentence."""

from collections.abc import Iterator

from wenmai.files.conllu import ConlluSentence, parse_conllu
from wenmai.files.document import Document
from wenmai.files.formats.whole import whole_document
from wenmai.files.log import FileRecord, ReadLog
from wenmai.files.options import ReadOptions
from wenmai.files.plain import decode_with_encoding
from wenmai.files.walk import InputFile


def read(source: InputFile, options: ReadOptions, log: ReadLog) -> Iterator[Document]:
    text, encoding = decode_with_encoding(source.data, source.name, options.encoding)
    groups: list[list[ConlluSentence]] = []
    for sentence in parse_conllu(text, source.name):
        if options.lines or not groups or {"newdoc", "newdoc id"} & sentence.comments.keys():
            groups.append([])
        groups[-1].append(sentence)
    texts = ["\n".join(sentence.text for sentence in group) for group in groups]
    if not groups or (len(groups) == 1 and not options.lines):
        yield whole_document(source, log, "CoNLL-U", "".join(texts), [], encoding=encoding)
        return
    log.files.append(
        FileRecord(source.name, "CoNLL-U", encoding, rows=len(groups), documents=len(groups))
    )
    for number, (group, text) in enumerate(zip(groups, texts, strict=True), 1):
        own_id = group[0].comments.get("sent_id" if options.lines else "newdoc id")
        name = own_id or f"{source.name}:{number}"
        yield Document(name, text, source.name, source.origin, True, not own_id)
