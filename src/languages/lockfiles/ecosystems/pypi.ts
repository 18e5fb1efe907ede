import { type Ecosystem, namesMatching, nameTable } from "../ecosystem.ts";

/** Distributions whose modules are not just their own name. */
const MODULES = nameTable(`
  absl-py absl
  apache-airflow airflow
  argon2-cffi argon2
  attrs attr attrs
  beautifulsoup4 bs4
  dnspython dns
  faiss-cpu faiss
  gitpython git
  graphql-core graphql
  grpcio grpc
  kafka-python kafka
  markdown-it-py markdown_it
  matplotlib matplotlib mpl_toolkits pylab
  mysql-connector-python mysql
  mysqlclient mysqldb
  opencv-contrib-python cv2
  opencv-python cv2
  opencv-python-headless cv2
  paho-mqtt paho
  pdfminer-six pdfminer
  pillow pil
  protobuf google
  psycopg-binary psycopg
  psycopg2-binary psycopg2
  pycairo cairo
  pycryptodome crypto
  pycryptodomex cryptodome
  pygithub github
  pygobject gi
  pyjwt jwt
  pymongo pymongo bson gridfs
  pymupdf pymupdf fitz
  pynacl nacl
  pyopenssl openssl
  pyserial serial
  pysocks socks
  python-dateutil dateutil
  python-docx docx
  python-dotenv dotenv
  python-jose jose
  python-json-logger pythonjsonlogger
  python-ldap ldap
  python-magic magic
  python-multipart multipart python_multipart
  python-pptx pptx
  python-slugify slugify
  pyusb usb
  pywavelets pywt
  pyyaml yaml
  pyzmq zmq
  ruamel-yaml ruamel
  scikit-image skimage
  scikit-learn sklearn
  websocket-client websocket
`);

/** Libraries that pick a package up when it is installed, by a name in a string or by trying to import it. */
const HOSTS = nameTable(`
  aiosqlite sqlalchemy
  argon2-cffi django passlib
  asyncpg sqlalchemy
  bcrypt django passlib
  cryptography jwt jose pymysql
  email-validator pydantic wtforms
  html5lib bs4 pandas
  httpx starlette fastapi
  jinja2 starlette fastapi pandas django
  lxml bs4 pandas openpyxl
  matplotlib pandas xarray networkx
  mysqlclient sqlalchemy django
  openpyxl pandas
  pillow django
  psycopg sqlalchemy django
  psycopg-binary sqlalchemy django
  psycopg2 sqlalchemy django
  psycopg2-binary sqlalchemy django
  pyarrow pandas polars
  pymysql sqlalchemy django
  python-dotenv flask
  python-multipart starlette fastapi
  redis celery django
  scipy pandas xarray networkx seaborn
`);

/** The packages that share a top-level module with others of their family. */
const isInNamespace = namesMatching("google-* azure-* opentelemetry-* zope-* jaraco-* backports-* sphinxcontrib-*");

export const pypi: Ecosystem = {
  language: "python",
  normalise: (name) => name.toLowerCase().replace(/[-_.]+/g, "-"),
  importsOf: (name, imported) =>
    among(imported, MODULES.get(name) ?? [isInNamespace(name) ? name.split("-")[0] : name.replaceAll("-", "_")]),
  alsoLoadedAs: (name, imported) =>
    among(imported, [
      name.replace(/^python-|^py-?|-python$|-py$|-binary$/, "").replaceAll("-", "_"),
      name.replaceAll("-", ""),
      name.replaceAll("-", "_"),
      ...HOSTS.get(name) ?? [],
    ]),
  // Django's settings name its applications and middleware in strings, and its runner loads them for every test.
  isTool: namesMatching(`
    pytest pytest-* *-pytest nose nose2 tox tox-* nox coverage anyio syrupy typeguard django django-* djangorestframework*
    setuptools setuptools-* hatchling hatch-* poetry-core flit-core maturin cython meson-python scikit-build* pybind11
  `),
  findsIndirectTools: true,
  // Formatters and type checkers are left out: tests start them as programs.
  isIdle: namesMatching("flake8 flake8-* pre-commit pre-commit-* codespell bandit twine pip-audit types-* *-stubs"),
};

function among(imported: ReadonlySet<string>, modules: readonly string[]): string[] {
  return [...imported].filter((name) => modules.includes(name.toLowerCase()));
}

/** The likeliest distribution behind a top-level module. */
export function distributionOf(module: string): string {
  return [...MODULES].find(([, modules]) => modules.includes(module.toLowerCase()))?.[0] ?? pypi.normalise(module);
}
