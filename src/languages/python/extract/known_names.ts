// What is known of names from the standard library and from widely used packages. Each is matched in its canonical
// form: the module that the file imported it from, then the name. Built-ins stand bare.

function anyOf(...patterns: string[]): RegExp {
  return new RegExp(`^(?:${patterns.join("|").replaceAll(".", "\\.").replaceAll("…", ".*")})$`);
}

/** Names that describe an object and run none of its code. */
export const DESCRIPTIVE: RegExp =
  /^__(name|qualname|module|doc|file|path|version|annotations|defaults|kwdefaults|code|signature)__$/;

/** Calls and decorators that build a value, and neither run nor keep elsewhere what they are given. */
export const INERT_CALLS: RegExp = anyOf(
  "property|staticmethod|classmethod|object|dict|list|tuple|set|frozenset|range|slice|super",
  "(typing|typing_extensions|abc|enum|dataclasses|attrs?|collections|weakref).…",
  "functools.(partial|partialmethod|wraps|lru_cache|cache|cached_property|total_ordering|singledispatch(method)?)",
  "contextlib.(async)?contextmanager|logging.getLogger|threading.(R?Lock|local)|contextvars.ContextVar",
  "operator.(attrgetter|itemgetter|methodcaller)|types.(MappingProxyType|SimpleNamespace)|warnings.deprecated",
  "pytest.(mark.…|fixture|param|hookimpl)|pytest_asyncio.fixture|unittest.(skip…|expectedFailure)|(unittest.)?mock.patch…",
  "fastapi.(Depends|Security|Query|Path|Body|Header|Cookie|Form|File)",
  "django.(urls|conf.urls).(path|re_path|url|include)|django.utils.(functional|translation|decorators).…",
  "django.(views.decorators|contrib.auth.decorators).…|django.db.transaction.atomic|django.test.(utils.)?(override_settings|tag)",
  "textwrap.dedent|urllib.parse.urljoin|os.path.(join|dirname|abspath)|pathlib.Path|numpy.array|click.(command|group|option|argument|pass_\\w+|\\w+_option|make_pass_decorator)|numba.n?jit|…\\b(setter|getter|deleter|as_view)",
);

/** Calls that only look at a value, or give it back in another wrapping. */
export const LOOKING_CALLS: RegExp = anyOf(
  "isinstance|issubclass|hasattr|callable|type|id|len|str|repr|bool|print|getattr|vars|dir|enumerate|zip|reversed",
  "inspect.…|functools.update_wrapper|warnings.warn|textwrap.…|re.…|…(Error|Exception|Warning)",
);

/** Libraries that use an object only through Python's own protocols. */
export const CALLS_NO_METHOD: RegExp = anyOf(
  "(pytest|unittest|mock|copy|pickle|json|typing|dataclasses|weakref|inspect|functools|itertools|operator|collections).…",
  "(warnings|pprint|contextlib|os|sys|math|numpy|pandas|django).…",
);

/** Bases that call no method of a subclass, beyond those of Python's own protocols. */
export const SILENT_BASES: RegExp = anyOf(
  "object|abc.ABC|(typing|typing_extensions).(Generic|Protocol)|\\w*(Error|Exception|Warning)|int|float|bytes",
);

/** Bases that turn a class's fields into its data. */
export const RECORD_BASES: RegExp = anyOf("(typing|typing_extensions).(NamedTuple|TypedDict)|enum.\\w*(Enum|Flag)");

/** Bases that keep a register of their subclasses, from which instances are made without their being named. */
export const REGISTERING_BASES: RegExp = anyOf(
  "…\\b(Model|DeclarativeBase|SQLModel|Document|AbstractUser|AbstractBaseUser)|marshmallow.Schema",
);

/** All that Django calls on a model. */
export const DJANGO_MODEL_HOOKS: RegExp =
  /^(a?(save|delete|refresh)|get_(absolute_url|\w+_display|deferred_fields|constraints)|clean|full_clean|validate|check|from_db|natural_key|_)/;

/** Dunder methods are called by Python itself, and these by outside code on any object that it is handed. */
export const PROTOCOL_MEMBERS: RegExp = anyOf(
  "__\\w+__|_[a-z]\\w*[a-z]_|(setup|teardown|setUp|tearDown|pytest_)\\w*",
  "write|writelines|flush|read|readline|readlines|readinto|seek|tell|close|aclose|fileno|isatty|keys|send|throw",
  "readable|writable|seekable|closed|encoding|find_spec|create_module|exec_module",
);

/** Methods with common names that are hooks of logging or scikit-learn, going by their first parameter. */
export const PROTOCOL_SIGNATURES: RegExp = anyOf("(filter|format) record|(fit|transform|predict|score)\\w* X");

/** Methods of strings and containers that run none of what these hold. */
export const READING_METHODS: RegExp = anyOf(
  "format|join|[lr]?strip|r?split|splitlines|replace|lower|upper|title|startswith|endswith|get|items|keys|values|copy",
);

/** Methods that put their argument in a built-in container. */
export const STORING_METHODS: RegExp = anyOf("append|appendleft|add|insert|extend|update|setdefault");

export const CONTAINER_TYPES: RegExp = anyOf(
  "dict|list|set|collections.(defaultdict|OrderedDict|deque)|weakref.Weak\\w+",
);

/** Objects that hold the views or commands given to their decorators, and run them only when they are themselves used. */
export const APPLICATIONS: RegExp = anyOf(
  "(flask|quart).(Flask|Quart|Blueprint)|fastapi.(FastAPI|APIRouter)|typer.Typer|rest_framework.routers.\\w+",
);

export const SPAWNING_CALLS: RegExp = anyOf(
  "subprocess.(run|call|check_call|check_output|Popen|getoutput|getstatusoutput)|os.(system|popen|exec\\w+|spawn\\w+)",
  "asyncio.(subprocess.)?create_subprocess_(exec|shell)|pexpect.(spawn|run)|…\\bscript_runner.run",
);

export const IMPORTING_CALLS: RegExp = anyOf(
  "__import__|importlib.(import_module|__import__)|pytest.importorskip|runpy.run_module|pkgutil.resolve_name|pydoc.locate",
);

/** `f(holder, "name", ...)`, which means `holder.name`. */
export const ATTRIBUTE_CALLS: RegExp = anyOf(
  "getattr|hasattr|setattr|delattr|…\\b(patch.object|monkeypatch.(set|del)attr|mocker.spy)",
);

/** Calls that list or read every member of their argument. */
export const REFLECTING_CALLS: RegExp = anyOf(
  "dir|vars|inspect.(getmembers(_static)?|classify_class_attrs)|…\\b(config_)?from_object",
);

/** Calls whose first argument is a path. */
export const PATH_CALLS: RegExp = anyOf(
  "open|io.open|pathlib.(Pure)?Path|os.(listdir|scandir|walk|chdir)|glob.i?glob|shutil.copy\\w*|os.path.(join|exists|isdir)",
);

/** The signal that using an outside name raises, for the rules in `frameworks/`. */
export const SIGNALS_BY_NAME: readonly (readonly [RegExp, string])[] = [
  [
    anyOf("django.test.(client.)?(Async)?Client|rest_framework.test.(API|Requests)Client|django_webtest.…"),
    "url:*",
  ],
  [
    anyOf(
      "…LiveServerTestCase|django.core.(wsgi|asgi|handlers).…|channels.testing.…|django.urls.(resolve|get_resolver)",
    ),
    "url:*",
  ],
  [
    anyOf("django.(urls|shortcuts).(reverse|reverse_lazy|redirect|resolve_url|is_valid_path)|rest_framework.reverse.…"),
    "django:urls",
  ],
  [
    anyOf(
      "(django|rest_framework|django_webtest|test_plus)\\b…(?<!Simple)(TestCase|WebTest)|pytest.mark.django_db|django.db.migrations.executor.…",
    ),
    "django:database",
  ],
  [
    anyOf("django.core.management.(execute_from_command_line|ManagementUtility|load_command_class|get_commands)"),
    "django:command:*",
  ],
  [
    anyOf(
      "django.(template(?!.(Library|Node|Variable|\\w*Error|defaultfilters))|views.generic|contrib.\\w+.(views|forms)).…|django.shortcuts.render|jinja2.…|mako.…",
    ),
    "python:render",
  ],
  [
    anyOf(
      "(flask|quart).(templating.)?(render|stream|get)_template\\w*|(fastapi|starlette).templating.…|aiohttp_jinja2.…",
    ),
    "python:render",
  ],
  [anyOf("alembic.(command|config|script)\\b…|flask_migrate.(up|down)grade|pytest_alembic\\b…"), "alembic:migrate"],
  [anyOf("importlib(.|_)metadata.(version|metadata|distribution\\w*)|pkg_resources.get_distribution"), "own-version"],
  [
    anyOf(
      "importlib(.|_)metadata.(entry_points|EntryPoint)|pkg_resources.\\w*entry_point\\w*|stevedore\\b…|pluggy.PluginManager",
    ),
    "python:entry-points",
  ],
  [anyOf("django.contrib.admin.site.(urls|_registry|get_\\w+|check)\\b…"), "django:admin"],
  // The examples in a document may import anything.
  [anyOf("doctest.(testfile|DocFileSuite)|(sybil|mktestdocs|pytest_examples|nbclient|papermill)\\b…"), "python:shell"],
  [anyOf("doctest.(testmod|DocTestSuite|DocTestFinder|run_docstring_examples)"), "python:doctest"],
];

/** What a test talks to a server with. */
export const REMOTE_CALLS: RegExp = anyOf(
  "(requests|httpx).(get|post|put|patch|delete|head|request|Session|Client)|urllib.request.urlopen",
  "aiohttp.ClientSession|http.client.HTTPConnection|selenium.webdriver.…|playwright.\\w+.a?sync_playwright",
);

/** Fixtures that plug-ins ask for when a project defines them. */
export const PLUGIN_FIXTURES: RegExp = anyOf(
  "event_loop(_policy)?|anyio_backend|base_url|(django_db|celery|browser|vcr|docker|alembic|splinter|postgresql)_\\w+",
);
