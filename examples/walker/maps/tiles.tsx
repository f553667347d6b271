<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="tiles" tilewidth="16" tileheight="16" tilecount="13" columns="13">
 <image source="../tiles.png" width="208" height="16"/>
 <tile id="0" type="grass"/>
 <tile id="1" type="earth"/>
 <tile id="2" type="brick"/>
 <tile id="3" type="plank"/>
 <tile id="4" type="rungs"/>
 <tile id="5" type="thorns"/>
 <tile id="6" type="coin"/>
 <tile id="11" type="stone"/>
 <tile id="12" type="heart"/>
</tileset>
