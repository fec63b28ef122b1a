<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>icd-explorer</id>
  <name>ICD Explorer</name>
  <summary>Distil a large table into a few rows, and watch it happen</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <project_license>GPL-3.0-or-later</project_license>
  <description>
    <p>
      TabPFN classifies a row by looking at a small context of labelled rows. In-context distillation learns such a
      context for a table that is too large to be one.
    </p>
    <p>
      Watch the points and the decision boundary move, teach from the guided lessons, or open a CSV and export a few
      rows that stand for it.
    </p>
  </description>
  <launchable type="desktop-id">icd-explorer.desktop</launchable>
  <provides>
    <binary>icd</binary>
    <binary>icd-explorer</binary>
    <library>libicd.so.1</library>
    <mediatype>application/x-icd-run</mediatype>
  </provides>
  <content_rating type="oars-1.1"/>
</component>
