from pathlib import Path


def data_folder(name: str) -> Path:
    """Finds `templates`, `static`, `migrations` or `examples`, in the wheel or in a checkout."""
    package = Path(__file__).parent
    shipped = package / "_data"
    return (shipped if shipped.is_dir() else package.parent) / name
