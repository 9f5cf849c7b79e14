from django.urls import path

from apps.hiding import views

urlpatterns = [path("api/hidings", views.hiding_list), path("api/hiding", views.hiding_set)]
