<?xml version="1.0" encoding="UTF-8"?>
<tileset name="things" tilewidth="16" tileheight="16">
 <image source="missing.png" width="48" height="16"/>
 <tile id="0" type="stone"/>
 <tile id="1"><properties><property name="mud" type="int" value="3"/></properties></tile>
 <tile id="2" class="Key"><properties><property name="colour" value="red"/></properties></tile>
</tileset>
