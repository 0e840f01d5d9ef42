# The .deb. ./build sets the variables.
name: sverka
version: ${VERSION}
arch: ${ARCH}
section: database
maintainer: The sverka project
description: |-
  keeps marking codes in step with the Chestny Znak registry
  Sverka checks new codes on demand, re-checks the known ones daily, and keeps
  every state in PostgreSQL as history.
depends: [ca-certificates, passwd]
suggests: [postgresql]
umask: 0o022

contents:
  - {src: "${FOLDER}/sverka", dst: /usr/bin/sverka, expand: true}
  - {src: deploy/package/sverka-sign-cryptopro, dst: /usr/bin/sverka-sign-cryptopro}
  # Readable by all, since every command reads it. Secrets go into files of their own.
  - {src: config.yaml, dst: /etc/sverka/config.yaml, type: config}
  - {src: deploy/package/sverka.service, dst: /lib/systemd/system/sverka.service}
  - {src: README.md, dst: /usr/share/doc/sverka/README.md}
  - {src: README.ru.md, dst: /usr/share/doc/sverka/README.ru.md}
  - {src: CHANGELOG.md, dst: /usr/share/doc/sverka/CHANGELOG.md}
  - {src: config.yaml, dst: /usr/share/doc/sverka/config.yaml}
  - {src: docs, dst: /usr/share/doc/sverka/docs, type: tree}
  - {src: "${FOLDER}/deploy", dst: /usr/share/sverka, type: tree, expand: true}
  - {src: ../../sverka, dst: /usr/share/doc/sverka/deploy, type: symlink} # for the manual's links

scripts:
  postinstall: deploy/package/postinst
  preremove: deploy/package/prerm
  postremove: deploy/package/postrm
