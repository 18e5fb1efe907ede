import { namesMatching, nameTable } from "./ecosystem.ts";

// A plain requirements file and go.mod list versions, but not who needs whom. Taking every package to need every other
// would be safe and would skip nothing, so the gap is filled from what is generally known of each registry.

/** What well-known distributions need, directly or not. A name alone needs nothing that matters. */
const PYPI_NEEDS = nameTable(`
  aiohttp attrs yarl multidict idna frozenlist aiosignal async-timeout
  alembic sqlalchemy mako markupsafe typing-extensions
  arrow python-dateutil six tzdata
  attrs
  babel pytz
  beautifulsoup4 soupsieve typing-extensions
  boto3 botocore jmespath s3transfer urllib3 python-dateutil six
  cachetools
  celery kombu billiard vine click python-dateutil tzdata
  certifi
  charset-normalizer
  click colorama
  colorama
  cryptography cffi pycparser typing-extensions
  django asgiref sqlparse tzdata pytz
  fastapi starlette pydantic pydantic-core annotated-types anyio idna sniffio typing-extensions
  flask werkzeug jinja2 markupsafe itsdangerous click blinker importlib-metadata
  httpx httpcore h11 anyio sniffio certifi idna
  humanize
  idna
  inflection
  iniconfig
  itsdangerous
  jinja2 markupsafe
  jsonschema attrs referencing rpds-py
  lxml
  markdown importlib-metadata
  markupsafe
  matplotlib numpy pillow pyparsing python-dateutil packaging six
  more-itertools
  msgpack
  numpy
  orjson
  packaging
  pandas numpy python-dateutil pytz tzdata six
  pillow
  platformdirs
  pluggy
  psutil
  pydantic pydantic-core annotated-types typing-extensions
  pygments
  pyjwt cryptography
  pytest pluggy iniconfig packaging pygments exceptiongroup tomli
  python-dateutil six
  python-dotenv
  python-slugify text-unidecode
  pytz
  pyyaml
  redis async-timeout
  regex
  requests urllib3 certifi idna charset-normalizer chardet
  rich markdown-it-py mdurl pygments typing-extensions
  scikit-learn numpy scipy joblib threadpoolctl
  scipy numpy
  semver
  simplejson
  six
  sortedcontainers
  sqlalchemy greenlet typing-extensions
  tabulate wcwidth
  tenacity
  toml
  tomli
  toolz
  tqdm colorama
  typer click rich shellingham typing-extensions
  typing-extensions
  tzdata
  unidecode
  urllib3
  werkzeug markupsafe
  wrapt
`);

const PYPI_COMMON = new Set([...PYPI_NEEDS].flat(2).concat("torch", "tensorflow", "protobuf", "grpcio", "aiofiles"));

/**
 * Whether one pinned distribution may need another. One that we do not know may need any well-known one, and any
 * whose name starts its own, as `flask-login` needs `flask`.
 */
export function pypiMayNeed(dependent: string, name: string): boolean {
  return PYPI_NEEDS.get(dependent)?.includes(name) ?? (PYPI_COMMON.has(name) || dependent.startsWith(`${name}-`));
}

/** Modules that import nothing but the standard library. */
const isGoLeaf = namesMatching(`
  github.com/google/uuid github.com/google/go-cmp github.com/pkg/errors github.com/BurntSushi/toml gopkg.in/yaml.*
  github.com/davecgh/go-spew github.com/pmezard/go-difflib github.com/dustin/go-humanize github.com/gorilla/mux
  github.com/go-chi/chi* github.com/shopspring/decimal github.com/spf13/pflag github.com/joho/godotenv github.com/lib/pq
  github.com/mitchellh/mapstructure github.com/golang-jwt/jwt* github.com/cespare/xxhash* github.com/Masterminds/semver*
  golang.org/x/sys golang.org/x/sync golang.org/x/time golang.org/x/text
`);

const isGoCommon = namesMatching(`
  golang.org/x/* google.golang.org/* go.uber.org/* go.opentelemetry.io/* k8s.io/* github.com/golang/* github.com/aws/*
  github.com/prometheus/* github.com/sirupsen/logrus github.com/spf13/* github.com/go-logr/* github.com/gin-gonic/gin
  gorm.io/gorm github.com/jackc/* github.com/go-playground/* github.com/redis/* github.com/klauspost/*
`);

const GO_NEEDS = nameTable(`
  github.com/stretchr/testify github.com/davecgh/go-spew github.com/pmezard/go-difflib gopkg.in/yaml.v3 go.yaml.in/yaml/v3 github.com/stretchr/objx
  github.com/spf13/cobra github.com/spf13/pflag github.com/inconshreveable/mousetrap gopkg.in/yaml.v3 go.yaml.in/yaml/v3
  github.com/sirupsen/logrus golang.org/x/sys
`);

/** Whether one Go module may need another. An indirect module is there only because some other needs it. */
export function goMayNeed(dependent: string, module: string, indirect: boolean): boolean {
  if (isGoLeaf(dependent)) return false;
  return GO_NEEDS.get(dependent)?.includes(module) ??
    (indirect || isGoLeaf(module) || isGoCommon(module) || ownerOf(dependent) === ownerOf(module));
}

function ownerOf(module: string): string {
  return module.split("/", 2).join("/");
}
