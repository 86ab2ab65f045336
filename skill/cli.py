"""The `shelftalk` command. Each subcommand imports only what it needs, to start quickly."""

import os
import sys
from pathlib import Path
from typing import Any

import click

import skill
from skill.batch import input_lines, print_line, run_batch
from skill.errors import InputError, MissingExtraError, ShelftalkError

_PATH = click.Path(path_type=Path)
_STORE_HELP = "A folder, or postgresql://..."
_reads_store = click.option("--store", help=f"{_STORE_HELP}  [default: the demo shop]")
_needs_store = click.option("--store", help=_STORE_HELP, required=True)
_on_cluster = click.option(
    "--scheduler", metavar="ADDRESS", help="Run the models on this Dask cluster."
)
_as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON lines.")


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        """Report what the user can mend in one line, with no traceback."""
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click exits quietly
        except (ShelftalkError, OSError) as error:
            raise click.ClickException(" ".join(str(error).split())) from error


@click.group(cls=_Commands)
@click.version_option(package_name="shelftalk")
def main() -> None:
    """Answer shoppers' questions by voice, from a catalogue and its customer Q&A."""


@main.command()
@click.argument("files", nargs=-1)
@_needs_store
@click.option("--replace", is_flag=True, help="Drop the records that FILES lack.")
@click.option("--map", "maps", multiple=True, metavar="FIELD=COLUMN", help="Name a field's column.")
@click.option("--currency", metavar="CODE", help="For prices that name none, such as USD.")
@click.option(
    "--cart-link", metavar="URL", help="A link that fills your cart, with {variant}, {sku} or {id}."
)
@click.option("--product-link", metavar="URL", help="A link to a product's page, with {id} in it.")
@click.option("--skipped", type=_PATH, metavar="FILE", help="Write skipped rows to a new CSV file.")
@_on_cluster
def build(
    files: tuple[str, ...],
    store: str,
    maps: tuple[str, ...],
    skipped: Path | None,
    **options: Any,
) -> None:
    """Make or update a store from product, Q&A and review files."""
    from skill.merchant.reports import skipped_lines, skipped_table, summary_lines

    if bad := [item for item in maps if "=" not in item]:
        raise InputError(f"--map {bad[0]} should be FIELD=COLUMN, such as title=Name")
    if skipped and skipped.exists():
        raise InputError(f"{skipped} exists; name a new file for --skipped")
    mapping = dict(item.split("=", 1) for item in maps)
    summary = skill.build(files, store, mapping=mapping, progress=True, **options)
    for line in skipped_lines(summary):
        click.echo(line, err=True)
    click.echo("\n".join(summary_lines(summary)))
    if skipped:
        skipped.write_bytes(skipped_table(summary))


@main.command()
@_needs_store
@click.option("--product", metavar="ID", required=True)
@click.option("--question", metavar="TEXT", help="Remove only this question and its answers.")
def remove(store: str, product: str, question: str | None) -> None:
    """Remove a product with its Q&A, or one of its questions."""
    skill.remove(store, product, question)
    click.echo(f"Removed {'a question of ' * (question is not None)}product {product}.")


@main.command()
@click.argument("question", required=False)
@_reads_store
@click.option("--product", metavar="ID")
@click.option("--batch", is_flag=True, help='Read JSON lines of {"product", "question"}.')
@_as_json
def ask(
    question: str | None, store: str | None, product: str | None, batch: bool, as_json: bool
) -> None:
    """Answer a question about a product."""
    if batch != (product is None) or batch != (question is None):
        raise InputError("give --product ID and a question, or else --batch")
    shop = skill.Shop(store)
    if product is None or question is None:
        run_batch(lambda *asked: shop.ask(*asked).to_dict(), product=str, question=str)
    else:
        answer = shop.ask(product, question)
        print_line(answer.to_dict() if as_json else answer.speech)


@main.command()
@click.argument("words", nargs=-1, required=True)
@_reads_store
@_as_json
def search(words: tuple[str, ...], store: str | None, as_json: bool) -> None:
    """Find products by kind, brand or name."""
    results = skill.Shop(store).search(" ".join(words))
    for found in results:
        print_line(vars(found) if as_json else f"{found.id}\t{found.spoken}\t{found.title}")
    if not results:
        click.echo("No product matches.", err=True)


@main.command()
@click.argument("titles", nargs=-1)
@_as_json
@click.option(
    "--input", "tables", multiple=True, metavar="FILE", help="Parquet or CSV, here or in S3."
)
@click.option("--output", metavar="FILE", help="A new .parquet or .csv file, here or in S3.")
@click.option("--column", default="title", show_default=True, help="Where --input has the titles.")
@_on_cluster
def title(
    titles: tuple[str, ...],
    as_json: bool,
    tables: tuple[str, ...],
    output: str | None,
    column: str,
    scheduler: str | None,
) -> None:
    """Shorten titles: the arguments, a table's, or one a line on standard input."""
    from skill.indexing.jobs import ShorteningJob
    from skill.indexing.workers import in_parallel, open_pool

    if bool(tables) != bool(output) or (tables and titles):
        raise InputError("--input and --output go together, with no other titles")
    if output:
        from skill.title_table import shorten_tables

        shorten_tables(tables, output, column, scheduler)
        return
    with open_pool(scheduler) as pool:
        for short in in_parallel(pool, map(ShorteningJob, titles or input_lines())):
            print_line(vars(short) if as_json else short.spoken)


@main.command()
def consolidate() -> None:
    """Group equivalent answers. Reads JSON lines of {"question", "answers"}."""
    run_batch(lambda *given: vars(skill.consolidate(*given)), question=str, answers=list)


@main.command()
@_reads_store
@click.option("--locale", type=click.Choice(["en-US", "en-GB"]), default="en-US")
@_as_json
def chat(store: str | None, locale: str, as_json: bool) -> None:
    """Talk with the skill, one utterance a line."""
    conversation = skill.Shop(store).chat(locale)
    exchange, lines, is_typing = conversation.open(), input_lines(), sys.stdin.isatty()
    while True:
        print_line(vars(exchange) if as_json else exchange.speech or "(Alexa takes over.)")
        if is_typing and conversation.attributes is None:
            return
        click.echo("> " * is_typing, nl=False, err=True)
        if (line := next(lines, None)) is None:
            return
        exchange = conversation.say(line)


@main.command()
@_reads_store
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True)
@click.option(
    "--alexa-port", type=click.IntRange(0, 65535), help="Also serve signed requests here."
)
@click.option(
    "--skill-id", envvar="SHELFTALK_SKILL_ID", help="The only skill that --alexa-port serves."
)
@click.option("--table", metavar="NAME", help="Read the inbox from this DynamoDB table.")
def serve(
    store: str | None, port: int, alexa_port: int | None, skill_id: str | None, table: str | None
) -> None:
    """Open the simulator and the console, on loopback."""
    from skill.web.server import run_servers

    if alexa_port is not None and not skill_id:
        raise InputError("--alexa-port needs --skill-id")
    signed = (alexa_port, skill_id) if alexa_port is not None and skill_id else None
    run_servers(skill.Shop(store), port, signed, table)


@main.command()
@_reads_store
@click.option("--port", type=click.IntRange(0, 65535), help="Serve HTTP here, not standard input.")
@click.option("--host", default="127.0.0.1", help="Any but loopback needs SHELFTALK_MCP_TOKEN.")
def mcp(store: str | None, port: int | None, host: str) -> None:
    """Serve the shop to an assistant, by the Model Context Protocol."""
    try:
        from skill.mcp.http import serve_http
        from skill.mcp.tools import server_for
    except ImportError as error:
        raise MissingExtraError("mcp") from error

    if port is None and host != "127.0.0.1":
        raise InputError("--host needs --port")
    server = server_for(skill.Shop(store))
    if port is None:
        server.run()
    else:
        serve_http(server, host, port, os.environ.get("SHELFTALK_MCP_TOKEN", ""))


@main.command()
@click.argument("destination", metavar="s3://BUCKET/PREFIX")
@_needs_store
def publish(destination: str, store: str) -> None:
    """Upload a store for the Lambda function, which picks it up within a minute."""
    from skill.aws.publishing import publish as upload

    uploaded = upload(skill.Shop(store).storage, destination, progress=True)
    click.echo(f"Published to {destination}; {uploaded} files were new.")


@main.command()
@_reads_store
def evaluate(store: str | None) -> None:
    """Hide some answered questions, and report how often the skill gets them right."""
    from skill.merchant.evaluation import evaluate as measure
    from skill.merchant.reports import evaluation_lines

    click.echo("\n".join(evaluation_lines(measure(skill.Shop(store).storage.get(), progress=True))))


@main.command()
@_needs_store
@click.option("--import", "source", type=_PATH, metavar="FILE", help="Add those of an export.")
def corrections(store: str, source: Path | None) -> None:
    """Print the merchant's titles and answers as JSON lines, or import them."""
    from skill.indexing.editing import correct
    from skill.merchant.teaching import export_corrections, read_corrections

    storage = skill.Shop(store).storage
    if source:
        correct(storage, imported := read_corrections(source))
        click.echo(f"Imported {len(imported)} corrections.")
    else:
        for line in export_corrections(storage.get().head.overlay):
            print_line(line)


@main.command("skill-package")
@_reads_store
@click.option("--output", type=_PATH, default="skill-package", show_default=True, metavar="DIR")
@click.option(
    "--invocation", metavar="WORDS", help='What follows "Alexa, open".  [default: shelf talk]'
)
@click.option("--privacy-policy", metavar="URL", default="", help="Needed to publish the skill.")
def skill_package(
    store: str | None, output: Path, invocation: str | None, privacy_policy: str
) -> None:
    """Write the Alexa manifest and interaction models for this shop."""
    from skill.voice.alexa.package import write_package

    write_package(skill.Shop(store).storage.get(), output, invocation, privacy_policy)
    click.echo(f"Wrote the skill package to {output}.")
