from jinja2 import Environment, FileSystemLoader, StrictUndefined

from app.queries.search.tokens import in_folder, quoted
from app.rendering import prose
from app.rendering.code import class_of_kind
from indexer.data import data_folder
from indexer.model import Role

environment = Environment(
    loader=FileSystemLoader(data_folder("templates")),
    autoescape=True,
    auto_reload=False,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
environment.globals["Role"] = Role
environment.filters |= {
    "counted": prose.counted,
    "size": prose.readable_size,
    "uncommented": prose.without_comment_marks,
    "tone": prose.tone,
    "tallies": prose.tallies,
    "quoted": quoted,
    "in_folder": in_folder,
    "thousands": "{:,}".format,
    "colour": class_of_kind,
}
