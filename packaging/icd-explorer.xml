<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-icd-run">
    <comment>ICD Explorer run</comment>
    <icon name="icd-explorer"/>
    <magic priority="50">
      <match type="string" offset="0" value="ICDRUN\n\0"/>
    </magic>
    <glob pattern="*.icdrun"/>
  </mime-type>
</mime-info>
