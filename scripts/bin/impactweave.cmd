@echo off
rem Starts the ImpactWeave of this checkout or archive, with its permissions.
setlocal
for %%I in ("%~dp0..\..") do set "iw_home=%%~fI"
set "iw_store=.impactweave,../.impactweave,../../.impactweave,../../../.impactweave,../../../../.impactweave,../../../../../.impactweave"
set "iw_flags="
if "%~1"=="serve" set "iw_flags=--allow-net=127.0.0.1"
if exist "%iw_home%\node_modules\.bundled" set "iw_flags=%iw_flags% --cached-only"
deno run --quiet "--config=%iw_home%\deno.json" %iw_flags% --allow-run=git "--allow-read=%iw_store%,%iw_home:,=,,%\src,%iw_home:,=,,%\node_modules" "--allow-write=%iw_store%" "%iw_home%\mod.ts" %*
