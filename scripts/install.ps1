# Installs crossexam on Windows, in %LOCALAPPDATA%\Programs\crossexam or in CROSSEXAM_INSTALL_DIR.
# That folder is added to the user's PATH.

# A block of its own keeps these settings out of the shell that it is piped into.
& {
    $ErrorActionPreference = 'Stop'
    $ProgressPreference = 'SilentlyContinue'

    # The release workflow writes in the address of the files that this script is published with.
    [string]$release = if ($env:CROSSEXAM_RELEASE) { $env:CROSSEXAM_RELEASE } else { '@RELEASE@' }
    if ($release.StartsWith('@')) {
        throw "This copy belongs to no release. Use a release's install.ps1, or set CROSSEXAM_RELEASE to its address."
    }
    [string]$folder = $env:CROSSEXAM_INSTALL_DIR
    if (-not $folder) { $folder = Join-Path $env:LOCALAPPDATA 'Programs\crossexam' }
    [string]$archive = 'crossexam-windows-x86_64.tar.gz'

    [string]$scratch = Join-Path ([IO.Path]::GetTempPath()) ([IO.Path]::GetRandomFileName())
    New-Item -ItemType Directory -Path $scratch | Out-Null
    try {
        foreach ($file in $archive, "$archive.sha256") {
            Invoke-WebRequest -UseBasicParsing -Uri "$release/$file" -OutFile (Join-Path $scratch $file)
        }
        [string]$expected = (Get-Content -Raw (Join-Path $scratch "$archive.sha256")).Split(' ')[0]
        if ((Get-FileHash -Algorithm SHA256 (Join-Path $scratch $archive)).Hash -ne $expected) {
            throw 'The download is damaged, and nothing was installed. Try again.'
        }
        tar -xzf (Join-Path $scratch $archive) -C $scratch
        if ($LASTEXITCODE -ne 0) { throw 'The download could not be unpacked, and nothing was installed.' }
        New-Item -ItemType Directory -Force -Path $folder | Out-Null
        Copy-Item -Force -LiteralPath (Join-Path $scratch 'bin/crossexam.exe') -Destination $folder
    }
    finally {
        Remove-Item -Recurse -Force -LiteralPath $scratch
    }

    [string]$path = [Environment]::GetEnvironmentVariable('Path', 'User')
    if ($path.Split(';') -notcontains $folder) {
        [Environment]::SetEnvironmentVariable('Path', "$path;$folder".TrimStart(';'), 'User')
    }
    Write-Output "Installed crossexam in $folder. Open a new terminal, and run: crossexam"
}
