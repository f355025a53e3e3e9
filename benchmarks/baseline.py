"""What a user would assemble today: cold `soffice`, `pdftoppm` at 200 dpi, and stock presidio-image-redactor.

As a script it is the cold baseline: `python -m benchmarks.baseline FILE OUT`.
"""

import multiprocessing
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from multiprocessing.pool import Pool
from pathlib import Path
from typing import Any, NamedTuple

MODELS = Path(__file__).parents[1] / "build" / "spacy"
"""`make bench` fills it from conda-forge."""
MODEL_NAMES = {"en": "en_core_web_lg", "de": "de_core_news_sm"}
TESSERACT_LANGUAGES = {"en": "eng", "de": "deu"}
ONE_THREAD_AND_OFFLINE = {
    "OMP_THREAD_LIMIT": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "TLDEXTRACT_PUBLIC_SUFFIX_LIST_URLS": "",
}


class Redacted(NamedTuple):
    pages: list[Path]
    source: Path
    """The PDF or picture that the pages were drawn from."""


@cache
def analyzer(languages: tuple[str, ...] = ("en", "de")) -> Any:
    """Presidio's stock `AnalyzerEngine`. It has no model for Italian, which it reads as English."""
    os.environ.update(ONE_THREAD_AND_OFFLINE)
    from presidio_analyzer import AnalyzerEngine
    from presidio_analyzer.nlp_engine import NlpEngineProvider

    # The stock configuration, with its label mapping, and only the models' places changed.
    stock = NlpEngineProvider().nlp_configuration
    models = [{"lang_code": language, "model_name": _model_folder(language)} for language in languages]
    engine = NlpEngineProvider(nlp_configuration={**stock, "models": models}).create_engine()
    return AnalyzerEngine(nlp_engine=engine, supported_languages=list(languages))


@contextmanager
def warm_pool() -> Iterator[Pool]:
    """One process a core, with the models loaded."""
    cores, context = os.cpu_count() or 1, multiprocessing.get_context("spawn")
    ready = context.Barrier(cores + 1)
    with context.Pool(cores, _load, (ready,)) as pool:
        ready.wait(timeout=600)
        yield pool


def redact_all(pool: Pool, files: Sequence[tuple[Path, str]], out: Path) -> list[Redacted]:
    """Each file comes with its language. Pages are spread over the pool, so that no core idles."""
    drawn = pool.starmap(_draw, [(file, out / str(index)) for index, (file, _) in enumerate(files)], chunksize=1)
    work = [(page, language) for (pages, _), (_, language) in zip(drawn, files, strict=True) for page in pages]
    finished = iter(pool.starmap(_redact, work, chunksize=1))
    return [Redacted([next(finished) for _ in pages], source) for pages, source in drawn]


def _model_folder(language: str) -> str:
    name = MODEL_NAMES[language]
    for folder in MODELS.rglob(f"{name}-*/config.cfg"):
        return str(folder.parent)
    raise SystemExit(f"The baseline needs spaCy's {name} in {MODELS}. Run `make bench`.")


def _load(ready: Any) -> None:
    for language in MODEL_NAMES:
        _redactor().image_analyzer_engine.analyzer_engine.analyze("Write to ada@example.org", language)
    ready.wait()


@cache
def _redactor(languages: tuple[str, ...] = ("en", "de")) -> Any:
    engine = analyzer(languages)
    from presidio_image_redactor import ImageAnalyzerEngine, ImageRedactorEngine

    return ImageRedactorEngine(ImageAnalyzerEngine(engine))


def _draw(file: Path, out: Path) -> Redacted:
    out.mkdir(parents=True)
    if file.suffix in (".docx", ".xlsx"):
        profile = Path(tempfile.gettempdir(), f"inkout-baseline-{multiprocessing.current_process().name}").as_uri()
        convert = ["soffice", f"-env:UserInstallation={profile}", "--headless", "--convert-to", "pdf", "--outdir"]
        subprocess.run([*convert, out, file], check=True, capture_output=True)
        file = out / f"{file.stem}.pdf"
    if file.suffix != ".pdf":
        (out / f"page{file.suffix}").symlink_to(file.absolute())
    else:
        subprocess.run(["pdftoppm", "-r", "200", file, out / "page"], check=True, capture_output=True)
    return Redacted(sorted(out.glob("page[-.]*")), file)


def _redact(page: Path, language: str, languages: tuple[str, ...] = ("en", "de")) -> Path:
    from PIL import Image

    language = language if language in MODEL_NAMES else "en"
    with Image.open(page) as picture:
        options = {"ocr_kwargs": {"lang": TESSERACT_LANGUAGES[language]}, "language": language}
        redacted = _redactor(languages).redact(picture.convert("RGB"), (0, 0, 0), **options)
    redacted.save(target := page.with_name(f"redacted-{page.stem}.png"))
    page.unlink()
    return target


if __name__ == "__main__":
    for drawn_page in _draw(Path(sys.argv[1]), Path(sys.argv[2])).pages:
        _redact(drawn_page, "en", ("en",))
